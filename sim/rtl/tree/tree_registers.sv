// Decodes the cores' accesses to the collective network, answers their reads, and refuses a line for
// which there is no room, no data or no class.
module tree_registers
  import map_pkg::*;
  import torus_pkg::*;
  import tree_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    // The access at this edge.
    input  logic        valid_i,
    input  access_t     access_i,
    output core_mask_t  set_header_o,
    output core_mask_t  set_member_o,
    output core_mask_t  claim_o,
    output core_mask_t  set_signal_o,
    output core_mask_t  write_line_o,
    output core_mask_t  read_line_o,

    input class_mask_t members_i[TREE_PORTS],
    input class_totals_t pushed_i[TREE_PORTS],
    input class_totals_t popped_i[TREE_PORTS],
    input class_t      first_class_i[GROUPS][TREE_CHANNELS],
    input line_total_t run_i[GROUPS][TREE_CHANNELS],
    input class_mask_t routed_i,
    input interrupts_t interrupts_i,
    input core_mask_t  claiming_i,
    input class_t [GROUPS-1:0] won_i,

    // For the tick after an access.
    output logic [31:0] read_data_o,
    output logic [1:0]  core_o,
    output report_t     report_o
);
  tree_status_t status;
  logic [1:0] core;
  class_t class_id;
  logic [2:0] port;
  core_mask_t own;
  logic channel, refused;

  assign {core, class_id} = access_i.unit[5:0];
  assign port = 3'(CHILDREN) + 3'(core);
  assign own = core_mask_t'(1) << core;

  always_comb begin
    {set_header_o, set_member_o, claim_o, set_signal_o, write_line_o, read_line_o} = '0;
    status  = '0;
    {refused, channel} = '0;
    if (valid_i) begin
      channel = channel_of(class_id);
      status.routed = routed_i[class_id] || class_id == '0;
      if (class_id < class_t'(INTERRUPT_CHANNELS)) begin
        status.any   = interrupts_i.any[class_id[1:0]];
        status.every = interrupts_i.every[class_id[1:0]];
        status.phase = interrupts_i.phase[class_id[1:0]];
      end
      if (members_i[port][class_id]) begin
        status.room = 7'(channel ? WAITING_LINES : FIFO_LINES) - (pushed_i[port][class_id] - popped_i[port][class_id]);
      end
      if (first_class_i[core][channel] == class_id) status.arrived = run_i[core][channel];

      if (access_i.block == BLOCK_WINDOW) begin
        refused = (access_i.write ? status.room : status.arrived) == '0;
        if (!refused && access_i.write) write_line_o = own;
        if (!refused && !access_i.write) read_line_o = own;
      end else if (access_i.write) begin
        if (access_i.number == TREE_REGISTER_HEADER) set_header_o = own;
        if (access_i.number == TREE_REGISTER_MEMBER) set_member_o = own;
        if (access_i.number == TREE_REGISTER_CLAIM) claim_o = own;
        if (access_i.number == TREE_REGISTER_SIGNAL) set_signal_o = own;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    report_o <= '0;
    if (valid_i) begin
      automatic claim_state_t claim = '0;
      claim.pending  = claiming_i[core];
      claim.class_id = won_i[core];
      read_data_o <= access_i.number == TREE_REGISTER_STATUS ? status :
          access_i.number == TREE_REGISTER_CLAIM ? claim : '0;
      core_o <= core;
      if (refused && !reset_i) report_o <= report_of(CAUSE_BAD_WINDOW, core, 8'(class_id), '0);
    end
  end
endmodule
