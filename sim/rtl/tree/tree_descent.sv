// The way down. Each channel has one queue. A beat leaves it for all the ports of its class's route
// at once, when every one of them has room.
module tree_descent
  import map_pkg::*;
  import tree_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input  logic       turn_i,  // the root turns beats round; any other node has them from its parent
    input  tree_beat_t turned_i,
    input  logic       push_i,
    input  tree_beat_t beat_i,
    output token_total_t [TREE_CHANNELS-1:0] pushed_o,
    output token_total_t [TREE_CHANNELS-1:0] freed_o,

    input class_mask_t members_i[TREE_PORTS],
    input token_total_t [TREE_CHANNELS-1:0] child_freed_i[CHILDREN],
    input logic [CHILDREN-1:0] link_clear_i,
    input class_mask_t core_accepts_i[GROUPS],

    output tree_port_mask_t to_o,  // `first_o` goes to these ports at the next edge
    output tree_beat_t      first_o,
    output logic [CHILDREN-1:0] valid_o,
    output tree_beat_t      beat_o,
    output logic            idle_o
);
  class_t classes_q[TREE_CHANNELS*WAITING_LINES];
  line_t lines_q[TREE_CHANNELS*WAITING_LINES];
  token_total_t [CHILDREN-1:0][TREE_CHANNELS-1:0] sent_q;
  logic [TREE_CHANNELS-1:0] ready;
  logic channel, previous_q;

  assign idle_o = ready == '0 && valid_o == '0;

  always_comb begin
    for (int each = 0; each < TREE_CHANNELS; each++) begin
      automatic class_t class_id = classes_q[{1'(each), freed_o[each][2:0]}];
      ready[each] = pushed_o[each] != freed_o[each];
      for (int child = 0; child < CHILDREN; child++) begin
        automatic token_total_t held = sent_q[child][each] - child_freed_i[child][each];
        if (members_i[child][class_id]) ready[each] &= link_clear_i[child] && held < 4'(WAITING_LINES);
      end
      for (int core = 0; core < GROUPS; core++) begin
        if (members_i[CHILDREN+core][class_id]) ready[each] &= core_accepts_i[core][class_id];
      end
    end
    channel = ready == '1 ? !previous_q : ready[1];

    first_o = '0;
    to_o = '0;
    if (ready != '0) begin
      first_o.class_id = classes_q[{channel, freed_o[channel][2:0]}];
      first_o.line = lines_q[{channel, freed_o[channel][2:0]}];
      for (int port = 0; port < TREE_PORTS; port++) to_o[port] = members_i[port][first_o.class_id];
    end
  end

  always_ff @(posedge clk_i) begin
    valid_o <= to_o[CHILDREN-1:0];
    if (ready != '0) begin
      beat_o <= first_o;
      previous_q <= channel;
      freed_o[channel] <= freed_o[channel] + 1'b1;
      for (int child = 0; child < CHILDREN; child++) begin
        if (to_o[child]) sent_q[child][channel] <= sent_q[child][channel] + 1'b1;
      end
    end

    if (turn_i || push_i) begin
      automatic tree_beat_t beat = turn_i ? turned_i : beat_i;
      automatic logic into = channel_of(beat.class_id);
      classes_q[{into, pushed_o[into][2:0]}] <= beat.class_id;
      lines_q[{into, pushed_o[into][2:0]}] <= beat.line;
      pushed_o[into] <= pushed_o[into] + 1'b1;
      no_overflow : assert (reset_i || token_total_t'(pushed_o[into] - freed_o[into]) < 4'(WAITING_LINES));
    end

    if (reset_i) {valid_o, previous_q, sent_q, pushed_o, freed_o} <= '0;
  end
endmodule
