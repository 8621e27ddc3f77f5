// Read-only registers that show what each queue holds and waits for, and the tokens in hand.
module router_probe
  import map_pkg::*;
  import torus_pkg::*;
(
    input logic clk_i,

    input  logic        access_valid_i,
    input  access_t     access_i,
    output logic [31:0] read_data_o,

    input queue_totals_t   heads_i,
    input queue_totals_t   tails_i,
    input queue_mask_t     waiting_i,
    input queue_mask_t     deliver_i,
    input port_wants_t wants_escape_i,
    input channel_totals_t [PORTS-1:0] tokens_i
);
  always_ff @(posedge clk_i) begin
    if (access_valid_i) begin
      read_data_o <= '0;
      if (access_i.block == BLOCK_NODE) begin
        if (access_i.number == NODE_REGISTER_QUEUE && access_i.unit < 8'(QUEUES)) begin
          automatic queue_t queue = queue_t'(access_i.unit);
          automatic queue_state_t state = '0;
          state.packets  = tails_i[queue] - heads_i[queue];
          state.for_here = deliver_i[queue];
          for (int port = 0; port < PORTS; port++) begin
            state.escape[port] = waiting_i[queue] && wants_escape_i[port][queue];
          end
          read_data_o <= state;
        end
        if (access_i.number == NODE_REGISTER_TOKENS && access_i.unit < 8'(PORTS)) begin
          read_data_o <= 32'(tokens_i[3'(access_i.unit)]);
        end
      end
    end
  end
endmodule
