// The sending ends of the six links. A sender follows its packet through the buffer, and waits
// whenever it catches up with the link that is still bringing that packet in. If that link starts
// the packet again, so does the sender; its trailer goes only after a good one has come. So damage
// is undone along the whole path, and cut-through needs no way to take a packet back.
// A slow link rests for each beat, but never before a trailer, which frees the packet's slot.
module link_senders
  import map_pkg::*;
  import torus_pkg::*;
  import integrity_pkg::*;
(
    input logic clk_i,
    input logic reset_i,
    input logic [PORTS-1:0][7:0] rests_i,

    input port_mask_t    start_i,
    input grant_t [PORTS-1:0] grant_i,
    input queue_totals_t heads_i,
    input port_cursors_t input_cursor_i,
    input port_mask_t    input_paused_i,
    input port_mask_t    input_restarted_i,

    output port_cursors_t read_cursor_o,
    input  port_beats_t read_beat_i,

    output port_mask_t  busy_o,
    output queue_mask_t sent_o,  // the trailers of these queues' first packets go at the next edge
    output port_mask_t  valid_o,
    output port_mask_t  first_o,
    output port_beats_t beat_o
);
  port_cursors_t cursor_q;
  crc_t crc_own[PORTS];
  cursor_t end_own[PORTS];
  total_t serial_own[PORTS];
  channel_t channel_own[PORTS];
  logic [9:0] resting_own[PORTS];
  port_mask_t at_trailer_q, again, caught_up, ending;

  // For a packet from a lane, it is a link whose cursor can never be the packet's.
  function automatic logic [2:0] source_of(cursor_t cursor);
    queue_t queue = queue_before(cursor);
    return queue < queue_t'(LINK_QUEUES) ? queue[4:2] : '0;
  endfunction

  function automatic beat_t sealed(header_t stored, channel_t channel, total_t serial);
    header_t header = stored;
    header.channel = channel;
    header.serial = serial;
    header.check = header_check(header);
    return header;
  endfunction

  // A sender starts a beat behind its input, so it can catch up only with one that has paused.
  always_comb begin : follow_inputs
    automatic logic [2:0] source = '0;
    {again, caught_up} = '0;
    if (input_paused_i != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        source = source_of(cursor_q[port]);
        if (busy_o[port] && input_paused_i[source]) begin
          again[port] = input_restarted_i[source] && start_before(input_cursor_i[source]) == start_before(cursor_q[port]);
          caught_up[port] = input_cursor_i[source] == cursor_q[port];
        end
      end
    end
  end

  always_comb begin : aim
    read_cursor_o = cursor_q;
    if ((start_i | again) != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (start_i[port]) read_cursor_o[port] = start_of(grant_i[port].queue, heads_i[grant_i[port].queue]);
        else if (again[port]) read_cursor_o[port] = start_before(cursor_q[port]);
      end
    end
  end

  // Said before the trailer, so that the queue's next packet can follow with no gap.
  assign ending = at_trailer_q & ~(again | caught_up);
  always_comb begin : find_ends
    sent_o = '0;
    if (ending != '0) begin
      for (int port = 0; port < PORTS; port++) if (ending[port]) sent_o |= queue_bit(queue_before(cursor_q[port]));
    end
  end

  always_ff @(posedge clk_i) begin
    automatic port_mask_t first = start_i | again;
    automatic port_mask_t body = busy_o & ~(at_trailer_q | first);
    automatic port_mask_t resting = '0, ended = '0;
    automatic cursor_t cursor = '0;

    for (int port = 0; port < PORTS; port++) begin
      if (body[port]) begin
        if (resting_own[port] != '0) begin
          resting_own[port] -= 1'b1;
          resting[port] = 1'b1;
        end else if (!caught_up[port]) begin
          cursor = read_cursor_o[port] + 1'b1;
          cursor_q[port] <= cursor;
          beat_o[port] <= read_beat_i[port];
          crc_own[port] = crc_beat(crc_own[port], read_beat_i[port]);
          ended[port] = cursor == end_own[port];
          if (rests_i != '0 && !ended[port]) resting_own[port] = 10'(rests_i[port]);
        end
      end
    end

    if ((first | ending) != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (first[port]) begin
          if (start_i[port]) channel_own[port] = grant_i[port].channel;
          cursor_q[port] <= read_cursor_o[port] + 1'b1;
          beat_o[port] <= sealed(read_beat_i[port], channel_own[port], serial_own[port]);
          crc_own[port] = crc_beat(CRC_SEED, sealed(read_beat_i[port], channel_own[port], serial_own[port]));
          end_own[port] = read_cursor_o[port] + cursor_t'(beats_of(read_beat_i[port]));
          resting_own[port] = 10'(rests_i[port]) * 10'd3;
        end else if (ending[port]) begin
          beat_o[port] <= trailer_for(crc_own[port]);
          serial_own[port] += 1'b1;
        end
      end
    end

    valid_o <= body & ~(resting | caught_up) | first | ending;
    first_o <= first;
    busy_o <= busy_o & ~ending | first;
    at_trailer_q <= at_trailer_q & ~(first | ending) | ended;

    if (reset_i) begin
      {valid_o, first_o, busy_o, at_trailer_q} <= '0;
      for (int port = 0; port < PORTS; port++) serial_own[port] = '0;
    end
  end
endmodule
