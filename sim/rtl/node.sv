// One node's network hardware. Every output comes from registers alone, so nodes can be evaluated
// in any order. docs/hardware.md gives the contract of each port.
module node
  import map_pkg::*;
  import torus_pkg::*;
  import dma_pkg::*;
(
    input logic    clk_i,
    input logic    reset_i,
    input straps_t straps_i,

    // Torus links, and the side bands that run against them.
    input  port_mask_t link_valid_i,
    input  beat_t [PORTS-1:0] link_beat_i,
    output port_mask_t credit_valid_o,
    output credit_t [PORTS-1:0] credit_o,
    output port_mask_t link_valid_o,
    output beat_t [PORTS-1:0] link_beat_o,
    input  port_mask_t credit_valid_i,
    input  credit_t [PORTS-1:0] credit_i,

    // Registers. Each request gets one response, in order.
    input  logic        register_valid_i,
    output logic        register_ready_o,
    input  logic        register_write_i,
    input  address_t    register_address_i,
    input  logic [31:0] register_data_i,
    output logic        register_done_o,
    output logic [31:0] register_data_o,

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
    output beat_t [PACKET_BEATS-1:0] write_data_o,
    input  logic         write_done_i,

    // To the cores.
    output group_mask_t event_o,  // for one tick: wakes a sleeping core
    output group_mask_t interrupt_o,
    output logic        machine_check_o,

    // Test pins: packets straight into the router, and a tap on those that leave it.
    output lane_mask_t test_room_o,
    input  logic       test_valid_i,
    input  lane_t      test_lane_i,
    input  header_t    test_header_i,
    output logic       taken_o,
    output header_t    taken_header_o,

    // A clock would change nothing until some `valid` or `done` input rises.
    output logic idle_o
);
  straps_t straps_q;
  access_t access;
  burst_t read, write;
  logic [31:0] router_data, dma_data, fault_data;
  logic reserve, fill, offer, offer_poisoned, accept, refuse, room_made, unload, router_idle, dma_idle;
  lane_t reserve_lane, fill_lane;
  header_t fill_header, offer_header;
  logic [3:0] unload_from;
  port_mask_t damaged;
  report_t send_report, receive_report;

  always_ff @(posedge clk_i) begin
    if (reset_i) straps_q <= straps_i;
    register_ready_o <= 1'b1;
    register_done_o  <= register_valid_i && !reset_i;
  end

  assign access = {
    register_write_i, register_address_i.block, register_address_i.unit, register_address_i.number,
    register_data_i
  };
  assign register_data_o = router_data | dma_data | fault_data;
  assign {read_group_o, read_bytes_o, read_address_o} = read;
  assign {write_group_o, write_bytes_o, write_address_o} = write;
  assign idle_o = router_idle && dma_idle && !register_done_o;

  router router (
      .clk_i, .reset_i, .straps_i(straps_q),
      .link_valid_i, .link_beat_i, .credit_valid_o, .credit_o,
      .link_valid_o, .link_beat_o, .credit_valid_i, .credit_i,
      .test_valid_i, .test_lane_i, .test_header_i,
      .room_o(test_room_o), .reserve_i(reserve), .reserve_lane_i(reserve_lane),
      .fill_i(fill), .fill_lane_i(fill_lane), .fill_header_i(fill_header), .fill_payload_i(read_data_i),
      .offer_o(offer), .offer_header_o(offer_header), .offer_poisoned_o(offer_poisoned),
      .accept_i(accept), .refuse_i(refuse), .room_made_i(room_made),
      .unload_i(unload), .unload_from_i(unload_from), .unloaded_o(write_data_o),
      .access_valid_i(register_valid_i), .access_i(access), .read_data_o(router_data),
      .damaged_o(damaged), .idle_o(router_idle)
  );

  dma_engine dma (
      .clk_i, .reset_i, .straps_i(straps_q),
      .read_valid_o, .read_ready_i, .read_o(read), .read_done_i, .read_data_i,
      .write_valid_o, .write_ready_i, .write_o(write), .write_done_i,
      .taken_o, .taken_header_o, .event_o, .interrupt_o,
      .room_i(test_room_o), .reserve_o(reserve), .reserve_lane_o(reserve_lane),
      .fill_o(fill), .fill_lane_o(fill_lane), .fill_header_o(fill_header),
      .offer_i(offer), .offer_header_i(offer_header), .offer_poisoned_i(offer_poisoned),
      .accept_o(accept), .refuse_o(refuse), .room_made_o(room_made),
      .unload_o(unload), .unload_from_o(unload_from),
      .access_valid_i(register_valid_i), .access_i(access), .read_data_o(dma_data),
      .send_report_o(send_report), .receive_report_o(receive_report), .idle_o(dma_idle)
  );

  fault_latch faults (
      .clk_i, .reset_i, .machine_check_o,
      .access_valid_i(register_valid_i), .access_i(access), .read_data_o(fault_data),
      .send_report_i(send_report), .receive_report_i(receive_report), .damaged_i(damaged)
  );
endmodule
