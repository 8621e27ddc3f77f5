// Holds a clock high through the ticks in which its part has nothing to do. That saves power in
// silicon and time in a simulator. It needs no latch, since `needed_i` settles before `clk_i` falls.
module clock_gate (
    input  logic clk_i,
    input  logic needed_i,
    output logic clk_o
);
  assign clk_o = clk_i || !needed_i;
endmodule
