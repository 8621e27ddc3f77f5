// Gives each free output a waiting packet and a channel for it. A packet is started only when the
// next router has a whole slot for it: virtual cut-through.
module switch_allocator
  import map_pkg::*;
  import torus_pkg::*;
(
    input logic clk_i,
    input logic reset_i,
    input logic bubble_rule_i,

    input queue_mask_t     waiting_i,
    input port_wants_t wants_adaptive_i,
    input port_wants_t wants_escape_i,
    input port_mask_t      busy_i,
    input channel_totals_t [PORTS-1:0] tokens_i,

    output port_mask_t  wanted_o,
    output port_mask_t  start_o,
    output grant_t [PORTS-1:0] grant_o,
    output queue_mask_t granted_o
);
  // New traffic keeps out of adaptive channels that are filling up. Without this, a saturated
  // network fills every slot and then carries far less.
  localparam total_t TOKENS_TO_INJECT = 3;

  typedef struct packed {
    logic   found;
    grant_t grant;
  } choice_t;

  queue_t [PORTS-1:0] previous_q;

  // The bubble rule: a packet that enters a ring must leave a slot free in it, so the ring can
  // always turn. One that is already in the ring needs only its own slot.
  function automatic queue_mask_t may_enter(queue_t same_ring, total_t tokens, logic bubble_rule);
    if (tokens == 0) return '0;
    return tokens == 1 && bubble_rule ? queue_bit(same_ring) : '1;
  endfunction

  function automatic choice_t choose(int port, queue_mask_t adapting, queue_mask_t escaping,
                                     channel_totals_t tokens, queue_t previous, logic bubble_rule);
    choice_t choice;
    logic b_is_roomier = tokens[CHANNEL_ADAPTIVE_B] > tokens[CHANNEL_ADAPTIVE_A];
    channel_t roomier = b_is_roomier ? CHANNEL_ADAPTIVE_B : CHANNEL_ADAPTIVE_A;
    queue_mask_t urgent = escaping & PRIORITY_QUEUES &
        may_enter(link_queue(port, CHANNEL_PRIORITY), tokens[CHANNEL_PRIORITY], bubble_rule);
    queue_mask_t by_escape = escaping & ~PRIORITY_QUEUES & ~(adapting & LANE_QUEUES) &
        may_enter(link_queue(port, CHANNEL_ESCAPE), tokens[CHANNEL_ESCAPE], bubble_rule);
    queue_mask_t by_adaptive = tokens[roomier] == 0 ? '0 : adapting & ~PRIORITY_QUEUES;
    queue_mask_t eligible;

    if (tokens[roomier] < TOKENS_TO_INJECT) by_adaptive &= ~LANE_QUEUES;
    eligible = urgent != '0 ? urgent : by_adaptive | by_escape;

    choice.found = eligible != '0;
    choice.grant.queue = next_in_turn(eligible, previous);
    choice.grant.channel = by_adaptive[choice.grant.queue] ? roomier : CHANNEL_ESCAPE;
    if (urgent != '0) choice.grant.channel = CHANNEL_PRIORITY;
    return choice;
  endfunction

  always_comb begin
    wanted_o = '0;
    start_o = '0;
    granted_o = '0;
    grant_o = '0;

    if (waiting_i != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if ((waiting_i & (wants_adaptive_i[port] | wants_escape_i[port])) != '0) begin
          wanted_o[port] = 1'b1;
          if (!busy_i[port]) begin
            {start_o[port], grant_o[port]} = choose(
                port, waiting_i & ~granted_o & wants_adaptive_i[port], waiting_i & ~granted_o & wants_escape_i[port],
                tokens_i[port], previous_q[port], bubble_rule_i);
            granted_o |= queue_mask_t'(start_o[port]) << grant_o[port].queue;
          end
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (reset_i) begin
      previous_q <= '0;
    end else if (start_o != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (start_o[port]) begin
          automatic grant_t grant = grant_o[port];
          automatic logic ordered = grant.channel == CHANNEL_ESCAPE || grant.channel == CHANNEL_PRIORITY;
          automatic logic enters_ring = ordered && grant.queue != link_queue(port, grant.channel);
          previous_q[port] <= grant.queue;

          link_is_free : assert (!busy_i[port]);
          has_a_token : assert (tokens_i[port][grant.channel] != 0);
          leaves_a_bubble : assert (!(enters_ring && bubble_rule_i) || tokens_i[port][grant.channel] >= 2);
          escapes_in_axis_order : assert (!ordered || wants_escape_i[port][grant.queue]);
          classes_stay_apart : assert (PRIORITY_QUEUES[grant.queue] == (grant.channel == CHANNEL_PRIORITY));
        end
      end
    end
  end
endmodule
