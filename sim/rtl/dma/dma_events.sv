// Remembers that something has finished for a group, and interrupts its core if asked to.
module dma_events
  import map_pkg::*;
  import torus_pkg::*;
  import dma_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input  logic        access_valid_i,
    input  access_t     access_i,
    output logic [31:0] read_data_o,

    input  group_mask_t event_i,
    output group_mask_t interrupt_o
);
  group_mask_t enabled_q, pending_q;

  assign interrupt_o = enabled_q & (pending_q | event_i);

  always_ff @(posedge clk_i) begin
    automatic group_mask_t pending = pending_q | event_i;
    if (access_valid_i) begin
      automatic group_t group = group_t'(access_i.unit);
      read_data_o <= '0;
      if (access_i.block == BLOCK_GROUP && access_i.unit < 8'(GROUPS)) begin
        if (access_i.number == GROUP_REGISTER_INTERRUPT_ENABLE) begin
          if (access_i.write) enabled_q[group] <= access_i.data[0];
          else read_data_o <= 32'(enabled_q[group]);
        end
        if (access_i.number == GROUP_REGISTER_EVENT_PENDING) begin
          if (access_i.write) pending[group] = 1'b0;
          else read_data_o <= 32'(pending[group]);
        end
      end
    end
    pending_q <= pending;
    if (reset_i) {enabled_q, pending_q} <= '0;
  end
endmodule
