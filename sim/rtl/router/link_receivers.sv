// The receiving ends of the six links: framing, header check, sequence number and CRC.
// A packet takes its slot when its header is sound, and keeps it until it has come whole. After
// damage, its sender starts it again, and it is written over the first attempt. So a retry needs no
// token, and cannot break the bubble rule.
module link_receivers
  import map_pkg::*;
  import torus_pkg::*;
  import integrity_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input port_mask_t    valid_i,
    input port_mask_t    first_i,
    input beat_t [PORTS-1:0] beat_i,
    input queue_totals_t tails_i,

    output port_mask_t  admit_o,            // this beat is the header of a new packet
    output port_mask_t  store_o,            // or belongs to the packet at the cursor
    output cursor_t [PORTS-1:0] cursor_o,  // where the next beat belongs; zero between packets
    output queue_mask_t filling_o,          // queues whose newest packet lacks a good trailer
    output total_t [PORTS-1:0] received_o,

    // For one tick each.
    output port_mask_t restarted_o,  // the packet at the cursor has begun again
    output port_mask_t answer_o,     // the sender should be told how many have been received
    output port_mask_t damaged_o
);
  crc_t [PORTS-1:0] crc_q;
  logic [PORTS-1:0][4:0] beats_q;
  port_mask_t open_q, in_step_q, at_trailer_q, sound, expected;

  function automatic logic [1:0] judge(header_t header, total_t received);
    return header.check != header_check(header) ? 2'b00 : {1'b1, header.serial == received};
  endfunction

  always_comb begin
    {sound, expected} = '0;
    if ((valid_i & first_i) != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (valid_i[port] && first_i[port]) begin
          {sound[port], expected[port]} = judge(beat_i[port], received_o[port]);
        end
      end
    end
  end

  assign admit_o = expected & ~open_q;
  assign store_o = expected & open_q | valid_i & ~first_i & in_step_q & ~at_trailer_q;

  always_ff @(posedge clk_i) begin
    restarted_o <= expected & open_q;
    answer_o <= sound & ~expected;
    damaged_o <= valid_i & first_i & ~sound;

    if (reset_i) begin
      {open_q, in_step_q, restarted_o, answer_o, damaged_o} <= '0;
      filling_o <= '0;
      cursor_o <= '0;
      received_o <= '0;
    end else if (valid_i != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (valid_i[port]) begin
          automatic cursor_t cursor = cursor_o[port];
          automatic crc_t crc = crc_q[port];

          if (first_i[port]) begin
            in_step_q[port] <= expected[port];
            if (expected[port]) begin
              automatic header_t header = beat_i[port];
              automatic queue_t queue = link_queue(port, header.channel);
              cursor = {open_q[port] ? cursor.slot : slot_at(queue, tails_i[queue]), 5'd1};
              crc = CRC_SEED;
              beats_q[port] <= beats_for(header.bytes);
              at_trailer_q[port] <= 1'b0;
              open_q[port] <= 1'b1;
              filling_o[queue] <= 1'b1;
              a_retry_keeps_its_channel : assert (cursor.slot.queue == queue);
            end
          end else if (in_step_q[port] && !at_trailer_q[port]) begin
            cursor += 1'b1;
            at_trailer_q[port] <= cursor.beat == beats_q[port];
          end else if (in_step_q[port]) begin
            in_step_q[port] <= 1'b0;
            if (beat_i[port] == trailer_for(crc)) begin
              received_o[port] <= received_o[port] + 1'b1;
              answer_o[port] <= 1'b1;
              open_q[port] <= 1'b0;
              filling_o[cursor.slot.queue] <= 1'b0;
              cursor = '0;
            end else begin
              damaged_o[port] <= 1'b1;
            end
          end

          cursor_o[port] <= cursor;
          crc_q[port] <= crc_beat(crc, beat_i[port]);
        end
      end
    end
  end
endmodule
