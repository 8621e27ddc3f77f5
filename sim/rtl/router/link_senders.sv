// The sending ends of the six links. A sender follows its packet through the buffer, and waits
// whenever it catches up with the link that is still bringing that packet in. A slow link rests for
// each beat, but never before a trailer, which must follow before the packet's slot is used again.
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
    input slot_mask_t [PORTS-1:0] poisoned_i,

    output cursor_t [PORTS-1:0] read_cursor_o,
    input  beat_t [PORTS-1:0] read_beat_i,

    output port_mask_t  busy_o,
    output queue_mask_t sent_o,  // for one tick: the first packet of these queues has been read
    output total_t [PORTS-1:0] serial_o,
    output port_mask_t  valid_o,
    output beat_t [PORTS-1:0] beat_o
);
  cursor_t [PORTS-1:0] cursor_q;
  crc_t [PORTS-1:0] crc_q;
  logic [PORTS-1:0][4:0] beats_q;
  logic [PORTS-1:0][9:0] resting_q;

  always_comb begin
    read_cursor_o = cursor_q;
    if (start_i != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (start_i[port]) begin
          read_cursor_o[port] = {slot_at(grant_i[port].queue, heads_i[grant_i[port].queue]), 5'd0};
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    automatic queue_mask_t sent = '0;
    automatic port_mask_t  valid = '0;

    if (reset_i) begin
      busy_o <= '0;
      cursor_q <= '0;
      serial_o <= '0;
      resting_q <= '0;
    end else if ((busy_o | start_i) != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (busy_o[port] || start_i[port]) begin
          automatic cursor_t cursor = read_cursor_o[port];
          automatic logic from_link = cursor.slot.queue < queue_t'(LINK_QUEUES);
          automatic logic [2:0] source = from_link ? cursor.slot.queue[4:2] : '0;

          if (resting_q[port] != '0) begin
            resting_q[port] <= resting_q[port] - 1'b1;
          end else if (start_i[port] || input_cursor_i[source] != cursor) begin
            automatic beat_t beat = read_beat_i[port];
            automatic crc_t  crc = crc_q[port];
            cursor += 1'b1;

            if (start_i[port]) begin
              automatic header_t header = beat;
              header.channel = grant_i[port].channel;
              header.serial = serial_o[port];
              header.check = header_check(header);
              beat = header;
              crc = CRC_SEED;
              beats_q[port] <= beats_for(header.bytes);
              serial_o[port] <= serial_o[port] + 1'b1;
              busy_o[port] <= 1'b1;
              if (rests_i != '0) resting_q[port] <= 10'(rests_i[port]) * 10'd3;
            end else if (cursor.beat == beats_q[port]) begin
              // Said before the trailer, so that the queue's next packet can follow with no gap.
              sent |= queue_bit(cursor.slot.queue);
            end else if (cursor.beat > beats_q[port]) begin
              beat = trailer_for(crc, from_link && poisoned_i[source][4'(cursor.slot)]);
              cursor = '0;
              busy_o[port] <= 1'b0;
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
    sent_o  <= sent;
    valid_o <= valid;
  end
endmodule
