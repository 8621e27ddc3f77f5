// The top of a network board: a torus of nodes, whose registers, memory and signals all cross one
// UART. It has no cores and no memory. Each new session resets the nodes.
module network_board
  import map_pkg::*;
  import torus_pkg::*;
  import tree_pkg::*;
  import cut_pkg::*;
#(
    parameter int SIZE_X = 2,
    parameter int SIZE_Y = 1,
    parameter int SIZE_Z = 1,
    parameter int CLOCKS_PER_BIT = 16
) (
    input  logic clk_i,
    input  logic reset_i,  // synchronous
    input  logic rx_i,
    output logic tx_o,
    output logic idle_o    // a clock would change nothing that matters until `rx_i` falls
);
  localparam int NODES = SIZE_X * SIZE_Y * SIZE_Z;

  function automatic straps_t straps_of(int id);
    straps_t straps = '0;
    {straps.x, straps.y, straps.z} = {8'(id % SIZE_X), 8'(id / SIZE_X % SIZE_Y), 8'(id / SIZE_X / SIZE_Y)};
    {straps.last_x, straps.last_y, straps.last_z} = {8'(SIZE_X - 1), 8'(SIZE_Y - 1), 8'(SIZE_Z - 1)};
    {straps.bubble, straps.wraps} = '1;
    return straps;
  endfunction

  // The node that output `port` of node `id` leads to.
  function automatic int neighbour(int id, int port);
    int stride = port < 2 ? 1 : port < 4 ? SIZE_X : SIZE_X * SIZE_Y;
    int size = port < 2 ? SIZE_X : port < 4 ? SIZE_Y : SIZE_Z;
    int here = id / stride % size;
    return id + stride * ((here + (port % 2 == 0 ? 1 : size - 1)) % size - here);
  endfunction

  // The node at the far end of a link of the tree, or -1. It is a balanced search tree of the nodes.
  function automatic int relative(int id, int link);
    int first = 0, last = NODES, top = NODES / 2, parent = -1;
    while (top != id) begin
      parent = top;
      if (id < top) last = top;
      else first = top + 1;
      top = first + (last - first) / 2;
    end
    if (link == PARENT) return parent;
    if (link == 0) last = id;
    else first = id + 1;
    return first < last ? first + (last - first) / 2 : -1;
  endfunction

  logic received, ready, send, restart, has_message, pop, has_room, write, push, register_write;
  logic running, uart_idle, channel_idle, bridge_idle;
  core_mask_t cores;
  line_t register_line;
  byte_t received_byte, send_byte, read_byte, write_byte, burst_position;
  position_t message_bytes, position;
  address_t register_address;
  logic [31:0] register_data;
  logic [8*PAYLOAD_BYTES-1:0] read_data;
  node_status_t [NODES-1:0] status;
  node_strobes_t [NODES-1:0] strobes;
  logic [NODES-1:0] node_idle;

  port_mask_t link_valid[NODES], link_first[NODES], credit_valid[NODES];
  port_beats_t link_beat[NODES];
  port_credits_t credit[NODES];
  link_mask_t beat_valid[NODES], band_valid[NODES];
  sealed_beat_t [TREE_LINKS-1:0] beat[NODES];
  sealed_band_t [TREE_LINKS-1:0] band[NODES];

  assign idle_o = uart_idle && channel_idle && bridge_idle && (!running || node_idle == '1);

  uart #(.CLOCKS_PER_BIT(CLOCKS_PER_BIT)) uart (
      .clk_i, .reset_i, .rx_i, .received_o(received), .received_byte_o(received_byte),
      .tx_o, .ready_o(ready), .send_i(send), .send_byte_i(send_byte), .idle_o(uart_idle)
  );

  cut_channel channel (
      .clk_i, .reset_i, .received_i(received), .received_byte_i(received_byte),
      .ready_i(ready), .send_o(send), .send_byte_o(send_byte), .restart_o(restart),
      .has_message_o(has_message), .message_bytes_o(message_bytes),
      .read_position_i(position), .read_byte_o(read_byte), .pop_i(pop),
      .has_room_o(has_room), .write_i(write), .write_position_i(position), .write_byte_i(write_byte),
      .push_i(push), .idle_o(channel_idle)
  );

  bus_bridge #(.NODES(NODES)) bridge (
      .clk_i, .reset_i(reset_i || restart),
      .shape_i(32'(straps_of(0))),
      .running_o(running), .cores_o(cores),
      .has_message_i(has_message), .message_bytes_i(message_bytes), .position_o(position),
      .read_byte_i(read_byte), .pop_o(pop), .has_room_i(has_room),
      .write_o(write), .write_byte_o(write_byte), .push_o(push),
      .status_i(status), .strobes_o(strobes), .register_write_o(register_write),
      .register_address_o(register_address), .register_data_o(register_data),
      .register_line_o(register_line), .data_o(read_data),
      .burst_position_o(burst_position), .idle_o(bridge_idle)
  );

  for (genvar id = 0; id < NODES; id++) begin : site
    port_mask_t link_valid_in, link_first_in, credit_valid_in;
    port_beats_t link_beat_in;
    port_credits_t credit_in;
    link_mask_t beat_valid_in, band_valid_in, has_relative;
    sealed_beat_t [TREE_LINKS-1:0] beat_in;
    sealed_band_t [TREE_LINKS-1:0] band_in;
    tree_straps_t tree_straps;
    logic at_rest;
    logic [8*PACKET_BYTES-1:0] write_data;
    node_status_t own;

    // What leaves by output n enters by input n, and its credits go back the other way.
    for (genvar port = 0; port < PORTS; port++) begin : wires
      localparam int BEHIND = neighbour(id, port ^ 1);
      localparam int AHEAD = neighbour(id, port);
      assign link_valid_in[port] = AHEAD != id && link_valid[BEHIND][port];
      assign link_first_in[port] = AHEAD != id && link_first[BEHIND][port];
      assign link_beat_in[port] = AHEAD != id ? link_beat[BEHIND][port] : '0;
      assign credit_valid_in[port] = AHEAD != id && credit_valid[AHEAD][port];
      assign credit_in[port] = AHEAD != id ? credit[AHEAD][port] : '0;
    end

    for (genvar link = 0; link < TREE_LINKS; link++) begin : branches
      localparam int OTHER = relative(id, link);
      localparam int FAR_END = link != PARENT ? PARENT : id < OTHER ? 0 : 1;
      assign has_relative[link] = OTHER >= 0;
      if (OTHER >= 0) begin : joined
        assign {beat_valid_in[link], beat_in[link]} = {beat_valid[OTHER][FAR_END], beat[OTHER][FAR_END]};
        assign {band_valid_in[link], band_in[link]} = {band_valid[OTHER][FAR_END], band[OTHER][FAR_END]};
      end else begin : loose
        assign {beat_valid_in[link], beat_in[link], band_valid_in[link], band_in[link]} = '0;
      end
    end

    always_comb begin
      tree_straps = '0;
      tree_straps.root = !has_relative[PARENT];
      tree_straps.job = {cores, has_relative[CHILDREN-1:0]};
    end

    assign node_idle[id] = at_rest && {link_valid[id], credit_valid[id], beat_valid[id], band_valid[id]} == '0;
    assign own.write_byte = write_data[8*burst_position+:8];
    assign own.lines[31:9] = '0;
    assign status[id] = own;

    /* verilator lint_off PINCONNECTEMPTY */
    node node (
        .clk_i, .reset_i(!running), .straps_i(straps_of(id)), .detour_i('0), .link_rests_i('0),
        .ungated_i(1'b0), .tree_straps_i(tree_straps),
        .tree_beat_valid_i(beat_valid_in), .tree_beat_i(beat_in),
        .tree_band_valid_i(band_valid_in), .tree_band_i(band_in),
        .tree_beat_valid_o(beat_valid[id]), .tree_beat_o(beat[id]),
        .tree_band_valid_o(band_valid[id]), .tree_band_o(band[id]),
        .link_valid_i(link_valid_in), .link_first_i(link_first_in), .link_beat_i(link_beat_in),
        .credit_valid_o(credit_valid[id]), .credit_o(credit[id]),
        .link_valid_o(link_valid[id]), .link_first_o(link_first[id]), .link_beat_o(link_beat[id]),
        .credit_valid_i(credit_valid_in), .credit_i(credit_in),
        .register_valid_i(strobes[id].register_valid), .register_ready_o(own.register_ready),
        .register_write_i(register_write), .register_address_i(register_address),
        .register_data_i(register_data), .register_line_i(register_line), .register_line_o(own.register_line),
        .register_done_o(own.register_done), .register_data_o(own.register_data),
        .read_valid_o(own.read_valid), .read_ready_i(strobes[id].read_ready),
        .read_address_o(own.read.address), .read_bytes_o(own.read.bytes), .read_group_o(own.read.group),
        .read_done_i(strobes[id].read_done), .read_data_i(read_data),
        .write_valid_o(own.write_valid), .write_ready_i(strobes[id].write_ready),
        .write_address_o(own.write.address), .write_bytes_o(own.write.bytes), .write_group_o(own.write.group),
        .write_data_o(write_data), .write_done_i(strobes[id].write_done),
        .event_o(own.lines.events), .interrupt_o(own.lines.interrupts),
        .machine_check_o(own.lines.machine_check),
        .test_room_o(), .test_valid_i(1'b0), .test_lane_i('0), .test_header_i('0),
        .taken_o(), .taken_header_o(), .sent_o(), .sent_fifo_o(), .sent_last_o(), .sent_header_o(),
        .watch_i(1'b0), .tap_events_o(), .tap_waits_o(), .tap_retried_o(), .idle_o(at_rest)
    );
    /* verilator lint_on PINCONNECTEMPTY */
  end
endmodule
