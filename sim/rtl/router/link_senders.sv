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
    input cursor_t [PORTS-1:0] input_cursor_i,
    input port_mask_t    input_restarted_i,

    output cursor_t [PORTS-1:0] read_cursor_o,
    input  beat_t [PORTS-1:0] read_beat_i,

    output port_mask_t  busy_o,
    output queue_mask_t sent_o,  // the trailers of these queues' first packets go at the next edge
    output port_mask_t  valid_o,
    output port_mask_t  first_o,
    output beat_t [PORTS-1:0] beat_o
);
  cursor_t [PORTS-1:0] cursor_q;
  crc_t [PORTS-1:0] crc_q;
  total_t [PORTS-1:0] serial_q;
  channel_t [PORTS-1:0] channel_q;
  logic [PORTS-1:0][4:0] beats_q;
  logic [PORTS-1:0][9:0] resting_q;
  port_mask_t at_trailer_q, again;

  // For a packet from a lane, it is a link whose cursor can never be the packet's.
  function automatic logic [2:0] source_of(cursor_t cursor);
    return cursor.slot.queue < queue_t'(LINK_QUEUES) ? cursor.slot.queue[4:2] : '0;
  endfunction

  always_comb begin : find_restarts
    again = '0;
    if (input_restarted_i != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        again[port] = busy_o[port] && input_restarted_i[source_of(cursor_q[port])] &&
            input_cursor_i[source_of(cursor_q[port])].slot == cursor_q[port].slot;
      end
    end
  end

  always_comb begin : aim
    read_cursor_o = cursor_q;
    if ((start_i | again) != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (start_i[port]) begin
          read_cursor_o[port] = {slot_at(grant_i[port].queue, heads_i[grant_i[port].queue]), 5'd0};
        end else if (again[port]) begin
          read_cursor_o[port].beat = '0;
        end
      end
    end
  end

  // Said before the trailer, so that the queue's next packet can follow with no gap.
  always_comb begin : find_ends
    sent_o = '0;
    if (at_trailer_q != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (at_trailer_q[port] && !again[port] && input_cursor_i[source_of(cursor_q[port])] != cursor_q[port]) begin
          sent_o |= queue_bit(cursor_q[port].slot.queue);
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    automatic port_mask_t valid = '0;
    automatic port_mask_t first = start_i | again;

    if (reset_i) begin
      {busy_o, at_trailer_q} <= '0;
      cursor_q <= '0;
      serial_q <= '0;
      resting_q <= '0;
    end else if ((busy_o | start_i) != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (busy_o[port] || start_i[port]) begin
          automatic cursor_t cursor = read_cursor_o[port];

          if (resting_q[port] != '0 && !first[port]) begin
            resting_q[port] <= resting_q[port] - 1'b1;
          end else if (first[port] || input_cursor_i[source_of(cursor)] != cursor) begin
            automatic beat_t beat = read_beat_i[port];
            automatic crc_t  crc = crc_q[port];
            cursor += 1'b1;

            if (first[port]) begin
              automatic header_t header = beat;
              header.channel = start_i[port] ? grant_i[port].channel : channel_q[port];
              header.serial = serial_q[port];
              header.check = header_check(header);
              beat = header;
              crc = CRC_SEED;
              channel_q[port] <= header.channel;
              beats_q[port] <= beats_for(header.bytes);
              busy_o[port] <= 1'b1;
              at_trailer_q[port] <= 1'b0;
              resting_q[port] <= 10'(rests_i[port]) * 10'd3;
            end else if (at_trailer_q[port]) begin
              beat = trailer_for(crc);
              cursor = '0;
              serial_q[port] <= serial_q[port] + 1'b1;
              busy_o[port] <= 1'b0;
              at_trailer_q[port] <= 1'b0;
            end else if (cursor.beat == beats_q[port]) begin
              at_trailer_q[port] <= 1'b1;
            end else if (rests_i != '0) begin
              resting_q[port] <= 10'(rests_i[port]);
            end

            valid[port] = 1'b1;
            beat_o[port] <= beat;
            cursor_q[port] <= cursor;
            crc_q[port] <= crc_beat(crc, beat);
          end
        end
      end
    end
    valid_o <= valid;
    first_o <= first & valid;
  end
endmodule
