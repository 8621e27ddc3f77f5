// The AND and the OR of one signal from each member of a class, on each channel. The root also
// remembers the last value on which all agreed: a barrier waits for that, so no member can miss it.
module global_interrupts
  import map_pkg::*;
  import tree_pkg::*;
(
    input logic clk_i,
    input logic reset_i,
    input logic root_i,

    input  class_mask_t members_i[TREE_PORTS],
    input  interrupts_t heard_i[TREE_LINKS],
    output interrupts_t told_o[TREE_LINKS],

    input  core_mask_t  set_signal_i,
    input  class_t      class_i,
    input  logic        signal_i,
    output interrupts_t result_o,
    output core_mask_t  event_o,
    output logic        idle_o
);
  signals_t [GROUPS-1:0] signals_q;
  signals_t [TREE_PORTS-1:0] members;
  signals_t phase_q;

  always_comb begin
    automatic signals_t present = '0, any = '0, every = '1;
    idle_o = 1'b1;
    for (int port = 0; port < TREE_PORTS; port++) begin
      members[port] = signals_t'(members_i[port]);
      present |= members[port];
    end
    for (int child = 0; child < CHILDREN; child++) begin
      any |= heard_i[child].any & members[child];
      every &= heard_i[child].every | ~members[child];
    end
    for (int core = 0; core < GROUPS; core++) begin
      any |= signals_q[core] & members[CHILDREN+core];
      every &= signals_q[core] | ~members[CHILDREN+core];
      idle_o &= (signals_q[core] & ~members[CHILDREN+core]) == '0;
    end
    every &= present;

    result_o = root_i ? {any, every, every | (any & phase_q)} : heard_i[PARENT];
    told_o[PARENT] = {any, every, signals_t'(0)};
    for (int child = 0; child < CHILDREN; child++) told_o[child] = result_o & {3{members[child]}};
    for (int core = 0; core < GROUPS; core++) begin
      event_o[core] = ((result_o.phase ^ phase_q) & members[CHILDREN+core]) != '0;
    end
    idle_o &= result_o.phase == phase_q;
  end

  always_ff @(posedge clk_i) begin
    phase_q <= result_o.phase;
    for (int core = 0; core < GROUPS; core++) begin
      // A signal falls when its core leaves, so the next team to have the class starts from 0.
      automatic signals_t signals = signals_q[core] & members[CHILDREN+core];
      if (set_signal_i[core] && class_i < class_t'(INTERRUPT_CHANNELS)) signals[class_i[1:0]] = signal_i;
      signals_q[core] <= signals;
    end
    if (reset_i) {phase_q, signals_q} <= '0;
  end
endmodule
