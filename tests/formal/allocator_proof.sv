// Whatever waits and whatever tokens there are, the allocator keeps its own assertions, the bubble
// rule among them, and gives no packet to two outputs.
module allocator_proof
  import map_pkg::*;
  import torus_pkg::*;
#(
    parameter logic SHOW_GOAL = 0
) (
    input logic clk_i,
    input queue_mask_t waiting_i,
    input queue_mask_t [PORTS-1:0] wants_adaptive_i,
    input queue_mask_t [PORTS-1:0] wants_escape_i,
    input port_mask_t busy_i,
    input channel_totals_t [PORTS-1:0] tokens_i
);
  port_mask_t start;
  grant_t [PORTS-1:0] grant;

  switch_allocator allocator (
      .clk_i, .reset_i(1'b0), .bubble_rule_i(1'b1), .waiting_i, .wants_adaptive_i, .wants_escape_i,
      .busy_i, .tokens_i, .start_o(start), .grant_o(grant), .granted_o(), .wanted_o()
  );

  always_ff @(posedge clk_i) begin
    for (int port = 0; port < PORTS; port++) begin
      only_what_waits : assert (!start[port] || waiting_i[grant[port].queue]);
      for (int other = 0; other < port; other++) begin
        one_output_each : assert (!(start[port] && start[other]) || grant[port].queue != grant[other].queue);
      end
    end
    if (SHOW_GOAL) all_start_at_once : assert (start != '1);
  end
endmodule
