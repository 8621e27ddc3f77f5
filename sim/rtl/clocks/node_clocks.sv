// A node's three clocks. Two are held high through the ticks in which their parts have nothing to do,
// which needs no latch, since what they need settles before `clk_i` falls. Like any clock cell, this
// one may be replaced to suit a technology: model/node_clocks.sv is the one that suits Verilator.
module node_clocks (
    input  logic clk_i,
    input  logic dma_needed_i,
    input  logic tree_needed_i,
    output logic router_clk_o,
    output logic dma_clk_o,
    output logic tree_clk_o
);
  assign router_clk_o = clk_i;
  assign dma_clk_o = clk_i || !dma_needed_i;
  assign tree_clk_o = clk_i || !tree_needed_i;
endmodule
