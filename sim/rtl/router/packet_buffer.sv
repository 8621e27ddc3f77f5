// Every packet that is in the router. Links write and read a beat a tick; the DMA engine writes
// and reads a whole packet in one. Reading by address is the crossbar.
module packet_buffer
  import map_pkg::*;
  import torus_pkg::*;
(
    input logic clk_i,
    input logic dma_clk_i,

    input port_mask_t    link_valid_i,
    input port_mask_t    link_first_i,
    input port_beats_t link_beat_i,
    input port_mask_t    expected_i,
    input port_mask_t    open_i,
    input port_mask_t    in_body_i,
    input port_cursors_t link_cursor_i,
    input queue_totals_t tails_i,

    input logic    inject_i,
    input lane_t   inject_lane_i,
    input header_t inject_header_i,
    input beat_t [PAYLOAD_BEATS-1:0] inject_payload_i,

    input  port_mask_t reading_i,
    input  port_cursors_t read_cursor_i,
    output port_beats_t read_beat_o,

    input  logic       pick_i,
    input  slot_t      pick_slot_i,
    input  slot_t      offer_slot_i,  // the one that was last picked
    output header_t    offer_header_o,
    input  logic       unload_i,
    input  logic [3:0] unload_from_i,
    output packet_t unloaded_o  // that packet from that beat on, in memory's byte order
);
  localparam int LINK_BEATS = LINK_QUEUES * SLOTS * PACKET_BEATS;

  beat_t from_links_q[LINK_BEATS];
  beat_t from_lanes_q[LANES*SLOTS*PACKET_BEATS];

  function automatic beat_t beat_at(cursor_t cursor);
    return cursor < cursor_t'(LINK_BEATS) ? from_links_q[11'(cursor)] : from_lanes_q[10'(cursor)];
  endfunction

  always_ff @(posedge clk_i) begin
    automatic port_mask_t store = link_valid_i & ~link_first_i & in_body_i | expected_i;
    automatic cursor_t cursor = '0;
    for (int port = 0; port < PORTS; port++) begin
      if (store[port]) begin
        cursor = link_cursor_i[port];
        if (expected_i[port]) cursor = place_for(port, link_beat_i[port], open_i[port], cursor, tails_i);
        from_links_q[11'(cursor)] <= link_beat_i[port];
      end
    end
  end

  always_comb begin
    read_beat_o = '0;
    for (int port = 0; port < PORTS; port++) if (reading_i[port]) read_beat_o[port] = beat_at(read_cursor_i[port]);
  end

  always_ff @(posedge dma_clk_i) begin
    automatic cursor_t start = '0;
    if (inject_i) begin
      start = start_of(lane_queue(inject_lane_i), tails_i[lane_queue(inject_lane_i)]);
      from_lanes_q[10'(start)] <= inject_header_i;
      for (int beat = 1; beat < PACKET_BEATS; beat++) from_lanes_q[{start[9:4], 4'(beat)}] <= inject_payload_i[beat-1];
    end

    if (pick_i) offer_header_o <= beat_at({4'd0, pick_slot_i, 4'd0});

    if (unload_i) begin
      unloaded_o[0] <= unload_from_i == '0 ? reverse_bytes(offer_header_o) : beat_at({4'd0, offer_slot_i, unload_from_i});
      for (int beat = 1; beat < PACKET_BEATS; beat++) begin
        unloaded_o[beat] <= beat_at({4'd0, offer_slot_i, unload_from_i + 4'(beat)});
      end
    end
  end
endmodule
