// The clock cell of the model. Each change of `clk_i`, up or down, makes one pulse, which ends as its
// edge takes effect. So a tick is one evaluation and not two. Real gates would glitch here.
module node_clocks (
    input  logic clk_i,
    input  logic dma_needed_i,
    input  logic tree_needed_i,
    output logic router_clk_o,
    output logic dma_clk_o,
    output logic tree_clk_o
);
  logic seen_q = 1'b0;

  assign router_clk_o = clk_i != seen_q;
  assign dma_clk_o = router_clk_o && dma_needed_i;
  assign tree_clk_o = router_clk_o && tree_needed_i;

  always_ff @(posedge router_clk_o) seen_q <= clk_i;
endmodule
