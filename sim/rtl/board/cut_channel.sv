// The device's end of a link: messages arrive once each and in order, whatever the line loses or
// damages. It has no timer, since the host polls.
module cut_channel
  import map_pkg::*;
  import cut_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input  logic  received_i,
    input  byte_t received_byte_i,
    input  logic  ready_i,
    output logic  send_o,
    output byte_t send_byte_o,

    output logic restart_o,  // for one tick: a host has said hello

    output logic      has_message_o,
    output position_t message_bytes_o,
    input  position_t read_position_i,
    output byte_t     read_byte_o,  // a tick later
    input  logic      pop_i,

    output logic      has_room_o,
    input  logic      write_i,
    input  position_t write_position_i,
    input  byte_t     write_byte_i,
    input  logic      push_i,  // with the last byte

    output logic idle_o
);
  localparam number_t WINDOW = number_t'(CUT_WINDOW);

  // acknowledged <= next <= furthest <= queued, and told <= consumed <= expected.
  number_t acknowledged_q, next_q, furthest_q, queued_q, told_q, consumed_q, expected_q;
  number_t session_q, sending_q;
  logic bound_q, owes_welcome_q, owes_answer_q, owes_reject_q, has_rejected_q;

  frame_header_t heard, reply;
  position_t store_position, heard_bytes, send_position, next_bytes;
  byte_t store_byte, payload_byte;
  logic store, whole, damaged, sender_idle, wants_to_send, start, inbox_has_room, in_session, accept;

  assign has_message_o = consumed_q != expected_q;
  assign has_room_o = bound_q && queued_q - acknowledged_q < WINDOW;
  assign inbox_has_room = expected_q - consumed_q < WINDOW;
  assign in_session = whole && bound_q && heard.kind >= FRAME_KIND_DATA && heard.kind <= FRAME_KIND_POLL;
  assign accept = in_session && heard.kind == FRAME_KIND_DATA && heard.number == expected_q &&
      heard_bytes >= MESSAGE_BYTES && inbox_has_room;

  always_comb begin
    reply = {FRAME_KIND_STATUS, next_q, consumed_q};
    wants_to_send = 1'b1;
    if (owes_welcome_q) reply = {FRAME_KIND_WELCOME, number_t'(CUT_VERSION), session_q};
    else if (!bound_q) {reply.kind, wants_to_send} = {FRAME_KIND_UNBOUND, owes_answer_q};
    else if (owes_reject_q) reply.kind = FRAME_KIND_REJECT;
    else if (next_q != queued_q) reply.kind = FRAME_KIND_DATA;
    else wants_to_send = owes_answer_q || consumed_q - told_q >= WINDOW / 2;
  end

  // A verdict and a start never share a tick, so each may change the numbers as it likes.
  assign start  = wants_to_send && sender_idle && !received_i;
  assign idle_o = !wants_to_send && sender_idle && !restart_o;

  always_ff @(posedge clk_i) begin
    restart_o <= whole && heard.kind == FRAME_KIND_HELLO;
    if (pop_i) consumed_q <= consumed_q + 1'b1;
    if (push_i) queued_q <= queued_q + 1'b1;

    if (start) begin
      {owes_welcome_q, owes_answer_q, owes_reject_q} <= '0;
      told_q <= consumed_q;
      if (reply.kind == FRAME_KIND_DATA) begin
        sending_q <= next_q;
        next_q <= next_q + 1'b1;
        if (next_q == furthest_q) furthest_q <= furthest_q + 1'b1;
      end
    end

    if (damaged) {owes_reject_q, has_rejected_q} <= {2{bound_q}};
    if (whole && heard.kind == FRAME_KIND_POLL) {owes_answer_q, has_rejected_q} <= 2'b10;
    if (accept) {expected_q, has_rejected_q} <= {expected_q + 1'b1, 1'b0};

    if (in_session) begin
      automatic number_t news = heard.acknowledged - acknowledged_q;
      automatic number_t missed = heard.number - expected_q;
      if (news <= furthest_q - acknowledged_q) begin
        if (heard.kind == FRAME_KIND_REJECT || news > next_q - acknowledged_q) next_q <= heard.acknowledged;
        acknowledged_q <= heard.acknowledged;
      end
      // A line never reorders, so a number from ahead proves a loss. One from behind is a repeat.
      if (missed != '0 && missed <= WINDOW && (!has_rejected_q || heard.kind == FRAME_KIND_POLL)) begin
        {owes_reject_q, has_rejected_q} <= '1;
      end
    end

    if (reset_i || restart_o) begin
      {acknowledged_q, next_q, furthest_q, queued_q, told_q, consumed_q, expected_q} <= '0;
      {owes_answer_q, owes_reject_q, has_rejected_q} <= '0;
      session_q <= heard.acknowledged;
      bound_q <= !reset_i && heard.number == number_t'(CUT_VERSION);
      owes_welcome_q <= !reset_i;
    end
    if (reset_i) restart_o <= 1'b0;
  end

  frame_receiver receiver (
      .clk_i, .reset_i, .valid_i(received_i), .byte_i(received_byte_i),
      .store_o(store), .position_o(store_position), .byte_o(store_byte),
      .whole_o(whole), .damaged_o(damaged), .header_o(heard), .payload_bytes_o(heard_bytes)
  );

  message_ring inbox (
      .clk_i, .write_number_i(expected_q), .write_i(store && inbox_has_room),
      .write_position_i(store_position), .write_byte_i(store_byte),
      .finish_i(accept), .finish_bytes_i(heard_bytes),
      .read_number_i(consumed_q), .read_position_i, .read_byte_o,
      .measure_number_i(consumed_q), .measure_bytes_o(message_bytes_o)
  );

  // A message may be overwritten while it is being repeated, but only once the host has it.
  message_ring outbox (
      .clk_i, .write_number_i(queued_q), .write_i, .write_position_i, .write_byte_i,
      .finish_i(push_i), .finish_bytes_i(write_position_i + 1'b1),
      .read_number_i(sending_q), .read_position_i(send_position), .read_byte_o(payload_byte),
      .measure_number_i(next_q), .measure_bytes_o(next_bytes)
  );

  frame_sender sender (
      .clk_i, .reset_i, .idle_o(sender_idle), .start_i(start), .header_i(reply),
      .payload_bytes_i(reply.kind == FRAME_KIND_DATA ? next_bytes : '0),
      .position_o(send_position), .payload_byte_i(payload_byte),
      .ready_i, .send_o, .byte_o(send_byte_o)
  );
endmodule
