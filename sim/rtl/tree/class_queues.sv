// One input of the ALU. Each class queues by itself, so a packet that waits for its partners holds
// up no other class.
module class_queues
  import map_pkg::*;
  import tree_pkg::*;
#(
    parameter int JOB_LINES = WAITING_LINES  // the depth of class 0's queue
) (
    input logic clk_i,
    input logic reset_i,

    input logic     push_i,
    input class_t   push_class_i,
    input command_t command_i,
    input line_t    line_i,

    output class_mask_t waiting_o,
    output class_mask_t spreading_o,  // the first beat needs no partners
    output class_totals_t pushed_o,
    output class_totals_t popped_o,

    input  class_t   class_i,
    output command_t command_o,
    output line_t    line_o,
    input  logic     pop_i
);
  localparam int LINES = JOB_LINES + (CLASSES - 1) * WAITING_LINES;
  typedef logic [$clog2(LINES)-1:0] place_t;

  command_t commands_q[LINES];
  line_t lines_q[LINES];

  function automatic place_t place_of(class_t class_id, line_total_t total);
    if (class_id == '0) return place_t'(int'(total) % JOB_LINES);
    return place_t'(JOB_LINES + (int'(class_id) - 1) * WAITING_LINES + int'(total) % WAITING_LINES);
  endfunction

  assign command_o = commands_q[place_of(class_i, popped_o[class_i])];
  assign line_o = lines_q[place_of(class_i, popped_o[class_i])];

  always_ff @(posedge clk_i) begin
    automatic class_mask_t waiting = waiting_o;

    if (pop_i) begin
      automatic line_total_t next = popped_o[class_i] + 1'b1;
      automatic command_t command = commands_q[place_of(class_i, next)];
      popped_o[class_i] <= next;
      waiting[class_i] = next != pushed_o[class_i];
      spreading_o[class_i] <= waiting[class_i] && command.op == TREE_OP_SPREAD;
    end

    if (push_i) begin
      automatic class_t class_id = push_class_i;
      commands_q[place_of(class_id, pushed_o[class_id])] <= command_i;
      lines_q[place_of(class_id, pushed_o[class_id])] <= line_i;
      pushed_o[class_id] <= pushed_o[class_id] + 1'b1;
      if (!waiting[class_id]) spreading_o[class_id] <= command_i.op == TREE_OP_SPREAD;
      waiting[class_id] = 1'b1;
      no_overflow :
      assert (reset_i || int'(line_total_t'(pushed_o[class_id] - popped_o[class_id])) <
              (class_id == '0 ? JOB_LINES : WAITING_LINES));
    end
    waiting_o <= waiting;

    if (reset_i) begin
      {waiting_o, spreading_o} <= '0;
      pushed_o <= '0;
      popped_o <= '0;
    end
  end
endmodule
