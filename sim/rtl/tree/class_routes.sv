// A class's route is the ports below which it has members. Each node tells its parent, so a route
// also grows through nodes whose cores are busy or have no rank. The root sees which classes are in
// use, and hands out the rest to one claim at a time.
module class_routes
  import map_pkg::*;
  import torus_pkg::*;
  import tree_pkg::*;
(
    input logic         clk_i,
    input logic         reset_i,
    input tree_straps_t straps_i,

    input  routes_t heard_i[TREE_LINKS],
    output routes_t told_o[TREE_LINKS],

    input  core_mask_t  set_member_i,
    input  class_t      class_i,
    input  logic        member_i,
    input  core_mask_t  claim_i,
    output core_mask_t  claiming_o,
    output class_t [GROUPS-1:0] won_o,
    input  class_mask_t owed_i[GROUPS],

    output class_mask_t members_o[TREE_PORTS],
    output class_mask_t routed_o,
    output core_mask_t  event_o,
    output logic        idle_o
);
  class_mask_t [GROUPS-1:0] joined_q;
  class_mask_t below, routed_q;
  core_mask_t answered_q;
  tree_port_mask_t asking, serving_q;
  logic refusing_q;  // no class was free, so this node answers by itself
  logic root_answer_q;
  class_t root_won_q;
  routes_t above;
  logic asks, asks_above, answered;
  class_t won;

  always_comb begin
    below = '0;
    for (int child = 0; child < CHILDREN; child++) begin
      members_o[child] = heard_i[child].classes;
      asking[child] = heard_i[child].claim;
    end
    // A core that has left stays on the route until its last packet has come back.
    for (int core = 0; core < GROUPS; core++) begin
      members_o[CHILDREN+core] = joined_q[core] | owed_i[core];
      asking[CHILDREN+core] = claiming_o[core];
    end
    for (int port = 0; port < TREE_PORTS; port++) begin
      members_o[port][0] = straps_i.job[port];
      below[CLASSES-1:1] |= members_o[port][CLASSES-1:1];
    end

    above = straps_i.root ? {below, root_answer_q, root_won_q, below[CLASSES-1:1] == '1} : heard_i[PARENT];
    routed_o = above.classes & below;
    asks = (asking & serving_q) != '0;
    asks_above = asks && !refusing_q;
    answered = refusing_q ? asks : above.claim;
    won = refusing_q ? '0 : above.won;

    // The winner joins as it withdraws its request, and the root learns of both at once.
    told_o[PARENT] = {below, asks_above, class_t'(0), 1'b0};
    for (int child = 0; child < CHILDREN; child++) begin
      told_o[child] = {routed_o & members_o[child], 1'b0, class_t'(0), above.none_free};
      if (answered && serving_q[child]) {told_o[child].claim, told_o[child].won} = {1'b1, won};
    end

    event_o = answered_q;
    for (int core = 0; core < GROUPS; core++) event_o[core] |= (routed_o & ~routed_q & joined_q[core]) != '0;

    idle_o = answered_q == '0 && routed_o == routed_q && (!straps_i.root || root_answer_q == asks_above) &&
        (serving_q == '0 ? asking == '0 : answered ? (claiming_o & serving_q[CHILDREN+:GROUPS]) == '0 : asks);
  end

  always_ff @(posedge clk_i) begin
    routed_q <= routed_o;
    answered_q <= '0;

    if (serving_q == '0) begin
      serving_q  <= asking & -asking;
      refusing_q <= above.none_free;
    end else if (!asks && !answered) begin
      serving_q <= '0;
    end

    root_answer_q <= asks_above;
    if (asks_above && !root_answer_q) root_won_q <= class_t'(first_set({48'd0, ~below[CLASSES-1:1], 1'b0}));

    for (int core = 0; core < GROUPS; core++) begin
      if (set_member_i[core]) joined_q[core][class_i] <= member_i;
      if (claim_i[core]) claiming_o[core] <= 1'b1;
      if (claiming_o[core] && serving_q[CHILDREN+core] && answered) begin
        claiming_o[core] <= 1'b0;
        answered_q[core] <= 1'b1;
        joined_q[core][won] <= 1'b1;
        won_o[core] <= won;
      end
    end

    if (reset_i) begin
      {routed_q, answered_q, serving_q, refusing_q, root_answer_q, root_won_q} <= '0;
      {joined_q, claiming_o, won_o} <= '0;
    end
  end
endmodule
