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
    input port_mask_t    wanted_i,
    input port_mask_t    busy_i,
    input port_mask_t    start_i,
    input grant_t [PORTS-1:0] grant_i,

    input logic    offer_i,
    input slot_t   offer_slot_i,
    input header_t offer_header_i,
    input logic    refuse_i,
    input logic    set_aside_i,

    output tap_events_t events_o,
    output tap_waits_t  waits_o
);
  logic watch_q;
  queue_mask_t held;

  assign held = waiting_i & ~granted_i;

  function automatic logic [CHANNELS-1:0] channels_wanted(queue_mask_t wants_adaptive, queue_mask_t wants_escape);
    queue_mask_t adapting = wants_adaptive & ~PRIORITY_QUEUES;
    queue_mask_t escaping = wants_escape & ~(adapting & LANE_QUEUES);
    logic [CHANNELS-1:0] wanted;
    wanted[CHANNEL_ADAPTIVE_A] = adapting != '0;
    wanted[CHANNEL_ADAPTIVE_B] = adapting != '0;
    wanted[CHANNEL_ESCAPE] = (escaping & ~PRIORITY_QUEUES) != '0;
    wanted[CHANNEL_PRIORITY] = (escaping & PRIORITY_QUEUES) != '0;
    return wanted;
  endfunction

  always_ff @(posedge clk_i) begin
    watch_q <= watch_i;
    if (watch_i) events_o.valid <= '0;
    if (watch_i && {inject_i, start_i, offer_i} != '0) begin
      events_o.valid <= 8'd1;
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
      if ((wanted_i & ~busy_i) == '0 && start_i == '0) begin
        waits_o.queued = wanted_i;
      end else if (held != '0) begin
        for (int port = 0; port < PORTS; port++) begin
          if ((held & (wants_adaptive_i[port] | wants_escape_i[port])) != '0) begin
            if (busy_i[port] || start_i[port]) waits_o.queued[port] = 1'b1;
            else waits_o.stalled[port] = channels_wanted(held & wants_adaptive_i[port], held & wants_escape_i[port]);
          end
        end
      end
    end
  end
endmodule
