// One node's network hardware. Every output comes from registers alone, so nodes can be evaluated
// in any order. docs/hardware.md gives the contract of each port.
module node
  import map_pkg::*;
  import torus_pkg::*;
  import dma_pkg::*;
  import tree_pkg::*;
(
    input logic    clk_i,
    input logic    reset_i,
    input logic    ungated_i,  // clocks every part at every tick, which changes no result
    input straps_t straps_i,
    input detour_t detour_i,
    input logic [PORTS-1:0][7:0] link_rests_i,  // for each output: how many times slower it is, less one

    // The collective network.
    input  tree_straps_t tree_straps_i,
    input  link_mask_t   tree_beat_valid_i,
    input  sealed_beat_t [TREE_LINKS-1:0] tree_beat_i,
    input  link_mask_t   tree_band_valid_i,
    input  sealed_band_t [TREE_LINKS-1:0] tree_band_i,
    output link_mask_t   tree_beat_valid_o,
    output sealed_beat_t [TREE_LINKS-1:0] tree_beat_o,
    output link_mask_t   tree_band_valid_o,
    output sealed_band_t [TREE_LINKS-1:0] tree_band_o,

    // Torus links, and the side bands that run against them. `first` marks a header.
    input  port_mask_t link_valid_i,
    input  port_mask_t link_first_i,
    input  port_beats_t link_beat_i,
    output port_mask_t credit_valid_o,
    output port_credits_t credit_o,
    output port_mask_t link_valid_o,
    output port_mask_t link_first_o,
    output port_beats_t link_beat_o,
    input  port_mask_t credit_valid_i,
    input  port_credits_t credit_i,

    // Registers. Each request gets one response, in order. That for a window moves a whole line.
    input  logic        register_valid_i,
    output logic        register_ready_o,
    input  logic        register_write_i,
    input  address_t    register_address_i,
    input  logic [31:0] register_data_i,
    output logic        register_done_o,
    output logic [31:0] register_data_o,
    input  line_t       register_line_i,
    output line_t       register_line_o,

    // Memory. Each request gets one response, in order, after any delay.
    output logic         read_valid_o,
    input  logic         read_ready_i,
    output bus_address_t read_address_o,
    output logic [8:0]   read_bytes_o,
    output group_t       read_group_o,
    input  logic         read_done_i,
    input  beat_t [PAYLOAD_BEATS-1:0] read_data_i,
    output logic         write_valid_o,
    input  logic         write_ready_i,
    output bus_address_t write_address_o,
    output logic [8:0]   write_bytes_o,
    output group_t       write_group_o,
    output packet_t write_data_o,
    input  logic         write_done_i,

    // To the cores.
    output group_mask_t event_o,  // for one tick: wakes a sleeping core
    output group_mask_t interrupt_o,
    output logic        machine_check_o,

    // Test pins: packets straight into the router, and taps on those that the DMA takes and sends.
    output lane_mask_t test_room_o,
    input  logic       test_valid_i,
    input  lane_t      test_lane_i,
    input  header_t    test_header_i,
    output logic       taken_o,
    output header_t    taken_header_o,
    output logic       sent_o,
    output fifo_t      sent_fifo_o,
    output logic       sent_last_o,
    output header_t    sent_header_o,

    // More of them, for an observer. The first two stay low unless `watch_i` is high.
    input  logic        watch_i,
    output tap_events_t tap_events_o,
    output tap_waits_t  tap_waits_o,
    output logic [PORTS+TREE_LINKS-1:0] tap_retried_o,

    // A clock would change nothing until some `valid` or `done` input rises.
    output logic idle_o
);
  straps_t straps_q;
  access_t access;
  burst_t read, write;
  logic [31:0] router_data, dma_data, fault_data, counter_data, tree_data;
  logic for_tree, from_tree_q;
  group_mask_t tree_event;
  logic reserve, fill, offer, accept, refuse, room_made, unload, router_idle, dma_idle;
  logic router_clk, dma_clk, tree_clk, dma_side_idle, ports_idle, router_needs_dma, tree_idle;
  logic dma_has_work, tree_has_work, gated_side_has_work, any_gated_part_has_work;
  lane_t reserve_lane, fill_lane;
  header_t fill_header, offer_header;
  logic [3:0] unload_from;
  port_mask_t started, retried, damaged, dead;
  link_mask_t tree_retried, tree_damaged, tree_dead;
  report_t send_report, receive_report, tree_report;

  // Everything that software sees is on the DMA engine's clock, which most edges of a router need not wake.
  assign gated_side_has_work = !dma_idle || !dma_side_idle || sent_o || register_done_o ||
      tree_report.what.cause != CAUSE_NONE || (tree_dead | tree_retried | tree_damaged) != '0;
  assign dma_has_work = gated_side_has_work || router_needs_dma || (dead | retried | damaged) != '0;
  assign tree_has_work = !tree_idle;
  assign any_gated_part_has_work = !dma_idle || !tree_idle || register_done_o || !ports_idle;

  node_clocks clocks (
      .clk_i, .router_clk_o(router_clk), .dma_clk_o(dma_clk), .tree_clk_o(tree_clk),
      .dma_needed_i(reset_i | ungated_i | dma_has_work | register_valid_i | read_done_i | write_done_i | test_valid_i),
      .tree_needed_i(reset_i | ungated_i | tree_has_work | for_tree | (tree_beat_valid_i | tree_band_valid_i) != '0)
  );

  always_ff @(posedge dma_clk) begin
    if (reset_i) straps_q <= straps_i;
    register_ready_o <= 1'b1;
    register_done_o  <= register_valid_i && !reset_i;
    from_tree_q <= for_tree;
  end

  always_comb begin : decode
    {access, for_tree} = '0;
    if (register_valid_i) begin
      access = {
        register_write_i, register_address_i.block, register_address_i.unit, register_address_i.number,
        register_data_i
      };
      for_tree = register_address_i.block inside {BLOCK_TREE, BLOCK_WINDOW};
    end
  end

  assign register_data_o = from_tree_q ? tree_data : router_data | dma_data | fault_data | counter_data;
  assign {read_group_o, read_bytes_o, read_address_o} = read;
  assign {write_group_o, write_bytes_o, write_address_o} = write;
  assign tap_retried_o = {tree_retried, retried};
  assign idle_o = router_idle && !any_gated_part_has_work;

  router router (
      .clk_i(router_clk), .dma_clk_i(dma_clk), .reset_i, .straps_i(straps_q), .detour_i, .link_rests_i,
      .link_valid_i, .link_first_i, .link_beat_i, .credit_valid_o, .credit_o,
      .link_valid_o, .link_first_o, .link_beat_o, .credit_valid_i, .credit_i,
      .test_valid_i, .test_lane_i, .test_header_i,
      .room_o(test_room_o), .reserve_i(reserve), .reserve_lane_i(reserve_lane),
      .fill_i(fill), .fill_lane_i(fill_lane), .fill_header_i(fill_header), .fill_payload_i(read_data_i),
      .offer_o(offer), .offer_header_o(offer_header),
      .accept_i(accept), .refuse_i(refuse), .room_made_i(room_made),
      .unload_i(unload), .unload_from_i(unload_from), .unloaded_o(write_data_o),
      .access_valid_i(register_valid_i), .access_i(access), .read_data_o(router_data),
      .watch_i, .tap_events_o, .tap_waits_o,
      .started_o(started), .retried_o(retried), .damaged_o(damaged), .dead_o(dead),
      .needs_dma_o(router_needs_dma), .dma_side_idle_o(dma_side_idle), .ports_idle_o(ports_idle), .idle_o(router_idle)
  );

  dma_engine dma (
      .clk_i(dma_clk), .reset_i, .straps_i(straps_q),
      .read_valid_o, .read_ready_i, .read_o(read), .read_done_i, .read_data_i,
      .write_valid_o, .write_ready_i, .write_o(write), .write_done_i,
      .taken_o, .taken_header_o, .sent_o, .sent_fifo_o, .sent_last_o, .sent_header_o,
      .tree_event_i(tree_event), .event_o, .interrupt_o,
      .room_i(test_room_o), .reserve_o(reserve), .reserve_lane_o(reserve_lane),
      .fill_o(fill), .fill_lane_o(fill_lane), .fill_header_o(fill_header),
      .offer_i(offer), .offer_header_i(offer_header),
      .accept_o(accept), .refuse_o(refuse), .room_made_o(room_made),
      .unload_o(unload), .unload_from_o(unload_from),
      .access_valid_i(register_valid_i), .access_i(access), .read_data_o(dma_data),
      .send_report_o(send_report), .receive_report_o(receive_report), .idle_o(dma_idle)
  );

  tree tree (
      .clk_i(tree_clk), .reset_i, .straps_i(tree_straps_i),
      .beat_valid_i(tree_beat_valid_i), .beat_i(tree_beat_i), .band_valid_i(tree_band_valid_i), .band_i(tree_band_i),
      .beat_valid_o(tree_beat_valid_o), .beat_o(tree_beat_o), .band_valid_o(tree_band_valid_o), .band_o(tree_band_o),
      .access_valid_i(for_tree), .access_i(access), .read_data_o(tree_data),
      .line_i(register_line_i), .line_o(register_line_o),
      .retried_o(tree_retried), .damaged_o(tree_damaged), .dead_o(tree_dead),
      .event_o(tree_event), .report_o(tree_report), .idle_o(tree_idle)
  );

  fault_latch faults (
      .clk_i(dma_clk), .reset_i, .machine_check_o,
      .access_valid_i(register_valid_i), .access_i(access), .read_data_o(fault_data),
      .send_report_i(send_report), .receive_report_i(receive_report), .tree_report_i(tree_report),
      .dead_i({tree_dead, dead})
  );

  link_counters counters (
      .clk_i(router_clk), .dma_clk_i(dma_clk), .reset_i, .access_valid_i(register_valid_i), .access_i(access), .read_data_o(counter_data),
      .started_i(started), .retried_i(tap_retried_o), .damaged_i({tree_damaged, damaged})
  );
endmodule
