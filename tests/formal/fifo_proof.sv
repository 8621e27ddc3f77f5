// Whatever is pushed comes out once and in order, and the FIFO is full only when it holds eight.
module fifo_proof #(
    parameter logic SHOW_GOAL = 0
) (
    input logic clk_i,
    input logic wants_push_i,
    input logic wants_pop_i
);
  logic running_q = 1'b0;
  logic [4:0] pushed_q, popped_q, oldest, held;
  logic full, push, pop;

  assign held = pushed_q - popped_q;
  assign push = running_q && wants_push_i && !full;
  assign pop  = running_q && wants_pop_i && held != 0;

  small_fifo #(.WIDTH(5)) fifo (
      .clk_i, .reset_i(!running_q), .push_i(push), .entry_i(pushed_q), .full_o(full), .pop_i(pop), .oldest_o(oldest)
  );

  always_ff @(posedge clk_i) begin
    running_q <= 1'b1;
    pushed_q  <= pushed_q + 5'(push);
    popped_q  <= popped_q + 5'(pop);

    in_order : assert (held == 0 || oldest == popped_q);
    full_at_eight : assert (full == (held == 8));
    
    // These make the two above inductive.
    assert (held <= 8 && {fifo.pushed_q, fifo.popped_q} == {4'(pushed_q), 4'(popped_q)});
    assert (running_q || {pushed_q, popped_q} == '0);
    for (int age = 0; age < 8; age++) begin
      assert (5'(age) >= held || fifo.entries_q[3'(popped_q+5'(age))] == popped_q + 5'(age));
    end
    if (SHOW_GOAL) full_after_a_wrap : assert (!(full && popped_q == 9));
  end
endmodule
