// A first-in, first-out queue whose oldest entry is always on show. It is for remembering requests
// until their responses come, so it has no bypass: an entry can leave a tick after it entered.
module small_fifo #(
    parameter int WIDTH = 1,
    parameter int LOG2_DEPTH = 3
) (
    input logic clk_i,
    input logic reset_i,

    input  logic             push_i,
    input  logic [WIDTH-1:0] entry_i,
    output logic             full_o,

    input  logic             pop_i,
    output logic [WIDTH-1:0] oldest_o
);
  logic [WIDTH-1:0] entries_q[2**LOG2_DEPTH];
  logic [LOG2_DEPTH:0] pushed_q, popped_q;

  assign full_o   = (pushed_q ^ popped_q) == {1'b1, LOG2_DEPTH'(0)};
  assign oldest_o = entries_q[LOG2_DEPTH'(popped_q)];

  always_ff @(posedge clk_i) begin
    if (reset_i) begin
      pushed_q <= '0;
      popped_q <= '0;
    end else begin
      if (push_i) begin
        entries_q[LOG2_DEPTH'(pushed_q)] <= entry_i;
        pushed_q <= pushed_q + 1'b1;
        no_overflow : assert (!full_o);
      end
      if (pop_i) begin
        popped_q <= popped_q + 1'b1;
        no_underflow : assert (pushed_q != popped_q);
      end
    end
  end
endmodule
