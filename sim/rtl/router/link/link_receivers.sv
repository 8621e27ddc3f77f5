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
    input port_beats_t beat_i,
    input queue_totals_t tails_i,

    output port_mask_t  expected_o,        // this beat is the header of the packet that is due
    output port_mask_t  open_o,            // that packet has its slot already
    output port_mask_t  in_body_o,         // unless it is a header, the next beat belongs at the cursor
    output port_cursors_t cursor_o,
    output port_mask_t  paused_o,          // open, and the cursor did not go up at the last edge
    output queue_mask_t filling_o,         // queues whose newest packet lacks a good trailer
    output total_t [PORTS-1:0] received_o,

    // For one tick each.
    output port_mask_t restarted_o,  // the packet at the cursor has begun again
    output port_mask_t answer_o,     // the sender should be told how many have been received
    output port_mask_t damaged_o
);
  crc_t crc_own[PORTS];
  cursor_t end_own[PORTS];
  port_mask_t at_trailer_q, sound;

  function automatic logic [1:0] judge(header_t header, total_t received);
    return header.check != header_check(header) ? 2'b00 : {1'b1, header.serial == received};
  endfunction

  always_comb begin
    {sound, expected_o} = '0;
    if (first_i != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (valid_i[port] && first_i[port]) begin
          {sound[port], expected_o[port]} = judge(beat_i[port], received_o[port]);
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    automatic port_mask_t body = valid_i & ~first_i & in_body_o;
    automatic port_mask_t trailers = valid_i & ~first_i & at_trailer_q;
    automatic port_mask_t headers = valid_i & first_i;
    automatic port_mask_t ended = '0, good = '0, open = open_o;
    automatic queue_mask_t filling = filling_o;
    automatic cursor_t cursor = '0;

    for (int port = 0; port < PORTS; port++) begin
      if (body[port]) begin
        cursor = cursor_o[port] + 1'b1;
        cursor_o[port] <= cursor;
        ended[port] = cursor == end_own[port];
        crc_own[port] = crc_beat(crc_own[port], beat_i[port]);
      end
    end

    if (trailers != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (trailers[port] && beat_i[port] == trailer_for(crc_own[port])) begin
          good[port] = 1'b1;
          received_o[port] <= received_o[port] + 1'b1;
          filling &= ~queue_bit(queue_before(cursor_o[port]));
        end
      end
    end

    if (expected_o != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (expected_o[port]) begin
          cursor = place_for(port, beat_i[port], open_o[port], cursor_o[port], tails_i);
          cursor_o[port] <= cursor + 1'b1;
          end_own[port] = cursor + cursor_t'(beats_of(beat_i[port]));
          crc_own[port] = crc_beat(CRC_SEED, beat_i[port]);
          filling |= queue_bit(queue_before(cursor + 1'b1));
          a_retry_keeps_its_channel : assert (queue_before(cursor + 1'b1) == queue_for(port, beat_i[port]));
        end
      end
    end

    open = open & ~good | expected_o;
    restarted_o <= expected_o & open_o;
    paused_o <= open & ~(body | expected_o & ~open_o);
    answer_o <= sound & ~expected_o | good;
    damaged_o <= headers & ~sound | trailers & ~good;
    in_body_o <= in_body_o & ~(headers | ended) | expected_o;
    at_trailer_q <= at_trailer_q & ~valid_i | ended;
    open_o <= open;
    filling_o <= filling;

    if (reset_i) begin
      {open_o, in_body_o, at_trailer_q, paused_o, restarted_o, answer_o, damaged_o} <= '0;
      filling_o  <= '0;
      received_o <= '0;
    end
  end
endmodule
