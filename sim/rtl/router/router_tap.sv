// Test pins that show an observer what the router has just done, and what it is kept from doing.
// Nothing depends on them. They stay low unless `watch_i` is high.
module router_tap
  import map_pkg::*;
  import torus_pkg::*;
(
    input logic clk_i,
    input logic watch_i,

    input logic    inject_i,
    input lane_t   inject_lane_i,
    input header_t inject_header_i,

    input queue_totals_t heads_i,
    input queue_mask_t   waiting_i,
    input queue_mask_t   granted_i,
    input port_wants_t wants_adaptive_i,
    input port_wants_t wants_escape_i,
    input port_mask_t    busy_i,
    input port_mask_t    start_i,
    input grant_t [PORTS-1:0] grant_i,

    input slot_t   offer_slot_i,
    input header_t offer_header_i,
    input logic    refuse_i,
    input logic    set_aside_i,

    output tap_events_t events_o,
    output tap_waits_t  waits_o
);
  logic watch_q;

  // Whether packets queue behind the one that an output is sending, then the channels that lack tokens.
  function automatic logic [CHANNELS:0] waits_at(logic sending, queue_mask_t waiting,
                                                 queue_mask_t wants_adaptive, queue_mask_t wants_escape);
    queue_mask_t adapting = waiting & wants_adaptive & ~PRIORITY_QUEUES;
    queue_mask_t escaping = waiting & wants_escape & ~(adapting & LANE_QUEUES);
    logic [CHANNELS-1:0] stalled;
    stalled[CHANNEL_ADAPTIVE_A] = adapting != '0;
    stalled[CHANNEL_ADAPTIVE_B] = adapting != '0;
    stalled[CHANNEL_ESCAPE] = (escaping & ~PRIORITY_QUEUES) != '0;
    stalled[CHANNEL_PRIORITY] = (escaping & PRIORITY_QUEUES) != '0;
    return sending ? {stalled != '0, CHANNELS'(0)} : {1'b0, stalled};
  endfunction

  always_ff @(posedge clk_i) begin
    watch_q <= watch_i;
    if (watch_i) begin
      events_o.injected <= 8'(inject_i);
      events_o.lane <= 8'(inject_lane_i);
      if (inject_i) events_o.header <= inject_header_i;
      events_o.started <= 8'(start_i);
      events_o.offered_slot <= offer_slot_i;
      events_o.refused <= 8'(refuse_i && offer_header_i.kind == KIND_FIFO);
      if (refuse_i) events_o.refused_fifo <= offer_header_i.target;
      for (int port = 0; port < PORTS; port++) begin
        if (start_i[port]) begin
          events_o.slots[port] <= slot_at(grant_i[port].queue, heads_i[grant_i[port].queue]);
          events_o.channels[port] <= 8'(grant_i[port].channel);
        end
      end
    end
  end

  // Not registered: a router that can only wait is idle, and gets no further edge.
  always_comb begin
    waits_o = '0;
    if (watch_q) begin
      waits_o.set_aside = set_aside_i;
      if (waiting_i != '0) begin
        for (int port = 0; port < PORTS; port++) begin
          {waits_o.queued[port], waits_o.stalled[port]} = waits_at(
              busy_i[port] || start_i[port], waiting_i & ~granted_i, wants_adaptive_i[port], wants_escape_i[port]);
        end
      end
    end
  end
endmodule
