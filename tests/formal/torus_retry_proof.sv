// One torus link, on which any beat may vanish or have a bit flipped, and any credit be damaged.
// Each packet is taken once, in order and unchanged.
module torus_retry_proof
  import map_pkg::*;
  import torus_pkg::*;
#(
    parameter logic SHOW_GOAL = 0
) (
    input logic clk_i,
    input logic wants_send_i,
    input logic lose_i,
    input logic [1:0] flip_i,
    input logic spoil_credit_i
);
  typedef logic [4:0] label_t;  // wider than a sequence number

  logic running_q = 1'b0;
  logic reset, start, busy, full, fed_valid, fed_first, valid, first, expected, in_body, answer, credit_valid, unsure;
  logic retried, was_retried_q;
  beat_t fed_beat, sent_beat, beat;
  
  total_t received, acknowledged;
  credit_t credit;
  label_t sent_q, taken_q;
  logic [1:0][5:0] stored_q;

  // Each beat of a packet ends in its label. Bit 88 is in a header's serial, and in a trailer's check.
  assign reset = !running_q;
  assign start = running_q && wants_send_i && !busy && !full;
  assign beat  = sent_beat ^ (beat_t'(flip_i[0]) << 5 | beat_t'(flip_i[1]) << 88);

  link_senders senders (
      .clk_i, .reset_i(reset), .rests_i('0), .start_i(start), .grant_i({lane_queue(0), CHANNEL_ESCAPE}),
      .heads_i('0), .input_cursor_i('0), .input_paused_i('0), .input_restarted_i('0), .read_cursor_o(),
      .read_beat_i(beat_t'(label_t'(sent_q + label_t'(start)))),
      .busy_o(busy), .sent_o(), .valid_o(fed_valid), .first_o(fed_first), .beat_o(fed_beat)
  );

  link_replay replay (
      .clk_i, .reset_i(reset), .rests_i('0), .retried_o(retried), .dead_o(), .idle_o(),
      .valid_i(fed_valid), .first_i(fed_first), .last_i(fed_valid & ~busy), .beat_i(fed_beat),
      .full_o(full), .acknowledged_i(acknowledged), .unsure_i(unsure),
      .valid_o(valid), .first_o(first), .beat_o(sent_beat)
  );

  link_receivers receivers (
      .clk_i, .reset_i(reset), .valid_i(valid && !lose_i), .first_i(first && !lose_i), .beat_i(beat), .tails_i('0),
      .expected_o(expected), .in_body_o(in_body), .received_o(received), .answer_o(answer),
      .open_o(), .cursor_o(), .paused_o(), .filling_o(), .restarted_o(), .damaged_o()
  );

  // One ledger serves both ends.
  token_ledger ledger (
      .clk_i, .reset_i(reset), .credit_valid_i(credit_valid), .credit_i(credit ^ {23'd0, spoil_credit_i, 8'd0}),
      .credit_valid_o(credit_valid), .credit_o(credit), .acknowledged_o(acknowledged), .unsure_o(unsure),
      .answer_i(answer), .received_i(received),
      .start_i('0), .grant_i('0), .freed_i('0), .heads_i('0), .tokens_o(), .damaged_o()
  );

  always_ff @(posedge clk_i) begin
    running_q <= 1'b1;
    sent_q <= sent_q + label_t'(start);
    was_retried_q <= was_retried_q || (retried && taken_q == 0);
    if (expected || (valid && !lose_i && !first && in_body)) stored_q[!first] <= beat[5:0];

    if (received != total_t'(taken_q)) begin
      automatic label_t next = taken_q + 1'b1;
      taken_q <= next;
      once_in_order_and_unchanged : assert (stored_q == {2{6'(next)}});
    end
    only_what_was_sent : assert (label_t'(sent_q - taken_q) <= 5);
    if (SHOW_GOAL) taken_after_a_retry : assert (!(was_retried_q && taken_q == 1));
  end
endmodule
