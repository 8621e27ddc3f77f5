// The receiving ends of the six links: framing, header check, sequence number and CRC.
// A packet that fails a check is poisoned, so that no DMA engine stores it.
module link_receivers
  import map_pkg::*;
  import torus_pkg::*;
  import integrity_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input port_mask_t    valid_i,
    input beat_t [PORTS-1:0] beat_i,
    input queue_totals_t tails_i,

    output port_mask_t  in_packet_o,        // the next beat is not a header
    output port_mask_t  at_trailer_o,       // the next beat is a trailer
    output cursor_t [PORTS-1:0] cursor_o,  // where the next beat belongs; zero between packets
    output total_t [PORTS-1:0] received_o,
    output queue_mask_t filling_o,          // queues whose newest packet lacks its trailer
    output slot_mask_t [PORTS-1:0] poisoned_o,
    output port_mask_t  damaged_o           // for one tick: this link did the damage
);
  crc_t [PORTS-1:0] crc_q;
  logic [PORTS-1:0][4:0] beats_q;
  port_mask_t bad_header_q;

  always_ff @(posedge clk_i) begin
    damaged_o <= '0;
    if (reset_i) begin
      in_packet_o <= '0;
      at_trailer_o <= '0;
      filling_o <= '0;
      cursor_o <= '0;
      received_o <= '0;
    end else if (valid_i != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (valid_i[port]) begin
          automatic cursor_t cursor = cursor_o[port];
          automatic crc_t crc = crc_q[port];

          if (!in_packet_o[port]) begin
            automatic header_t header = beat_i[port];
            automatic queue_t queue = link_queue(port, header.channel);
            cursor = {slot_at(queue, tails_i[queue]), 5'd0};
            crc = CRC_SEED;
            beats_q[port] <= beats_for(header.bytes);
            bad_header_q[port] <= header.check != header_check(header) ||
                header.serial != received_o[port];
            in_packet_o[port] <= 1'b1;
            filling_o[queue] <= 1'b1;
          end else if (at_trailer_o[port]) begin
            automatic trailer_t trailer = beat_i[port];
            automatic logic damaged = bad_header_q[port] || trailer != trailer_for(crc, trailer.poison);
            poisoned_o[port][4'(cursor.slot)] <= damaged || trailer.poison;
            damaged_o[port] <= damaged;
            received_o[port] <= received_o[port] + 1'b1;
            in_packet_o[port] <= 1'b0;
            at_trailer_o[port] <= 1'b0;
            filling_o[cursor.slot.queue] <= 1'b0;
          end else if (cursor.beat + 1'b1 == beats_q[port]) begin
            at_trailer_o[port] <= 1'b1;
          end

          cursor_o[port] <= at_trailer_o[port] ? '0 : cursor + 1'b1;
          crc_q[port] <= crc_beat(crc, beat_i[port]);
        end
      end
    end
  end
endmodule
