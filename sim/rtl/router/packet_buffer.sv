// Every packet that is in the router. Links write and read a beat a tick; the DMA engine writes
// and reads a whole packet in one. Reading by address is the crossbar.
module packet_buffer
  import map_pkg::*;
  import torus_pkg::*;
(
    input logic clk_i,

    input port_mask_t    admit_i,
    input port_mask_t    store_i,
    input port_mask_t    link_first_i,
    input beat_t [PORTS-1:0] link_beat_i,
    input cursor_t [PORTS-1:0] link_cursor_i,
    input queue_totals_t tails_i,

    input logic    inject_i,
    input lane_t   inject_lane_i,
    input header_t inject_header_i,
    input beat_t [PAYLOAD_BEATS-1:0] inject_payload_i,

    input  cursor_t [PORTS-1:0] read_cursor_i,
    output beat_t [PORTS-1:0] read_beat_o,

    input  slot_t      offer_slot_i,
    output header_t    offer_header_o,
    input  logic       unload_i,
    input  logic [3:0] unload_from_i,
    output beat_t [PACKET_BEATS-1:0] unloaded_o  // from that beat on, in memory's byte order
);
  beat_t beats_q[QUEUES*SLOTS*PACKET_BEATS];

  always_ff @(posedge clk_i) begin
    if ((admit_i | store_i) != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (admit_i[port] || store_i[port]) begin
          automatic cursor_t cursor = link_cursor_i[port];
          if (link_first_i[port]) cursor.beat = '0;
          if (admit_i[port]) begin
            automatic header_t header = link_beat_i[port];
            automatic queue_t  queue = link_queue(port, header.channel);
            cursor.slot = slot_at(queue, tails_i[queue]);
          end
          beats_q[{cursor.slot, cursor.beat[3:0]}] <= link_beat_i[port];
        end
      end
    end

    if (inject_i) begin
      automatic queue_t queue = lane_queue(inject_lane_i);
      automatic slot_t  slot = slot_at(queue, tails_i[queue]);
      beats_q[{slot, 4'd0}] <= inject_header_i;
      for (int beat = 1; beat < PACKET_BEATS; beat++) begin
        beats_q[{slot, 4'(beat)}] <= inject_payload_i[beat-1];
      end
    end

    if (unload_i) begin
      unloaded_o[0] <= unload_from_i == '0 ? reverse_bytes(offer_header_o) :
          beats_q[{offer_slot_i, unload_from_i}];
      for (int beat = 1; beat < PACKET_BEATS; beat++) begin
        unloaded_o[beat] <= beats_q[{offer_slot_i, unload_from_i+4'(beat)}];
      end
    end
  end

  assign offer_header_o = beats_q[{offer_slot_i, 4'd0}];

  for (genvar port = 0; port < PORTS; port++) begin : g_read
    assign read_beat_o[port] = beats_q[{read_cursor_i[port].slot, read_cursor_i[port].beat[3:0]}];
  end
endmodule
