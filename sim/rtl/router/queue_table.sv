// The order of packets in each queue, and what the first of each waits for. A packet is routed as
// its header arrives, and its route is posted in masks over all queues once it is first in line.
module queue_table
  import map_pkg::*;
  import torus_pkg::*;
  import routing_pkg::*;
  import detour_pkg::*;
(
    input logic    clk_i,
        input logic    dma_clk_i,
    input logic    reset_i,
    input straps_t straps_i,
    input detour_t detour_i,

    input port_mask_t admit_i,
    input port_beats_t link_beat_i,
    input logic       inject_i,
    input lane_t      inject_lane_i,
    input header_t    inject_header_i,

    input queue_mask_t granted_i,
    input queue_mask_t sent_i,
    input queue_mask_t delivered_i,

    output queue_totals_t heads_o,
    output queue_totals_t tails_o,
    output queue_mask_t   waiting_o,  // the first packet waits for a link
    output port_wants_t wants_adaptive_o,
    output port_wants_t wants_escape_o,
    output queue_mask_t   deliver_o,  // the first packet waits for the DMA engine
    output queue_mask_t   backlog_o,  // the queue holds a packet that is not yet posted
    output queue_mask_t   freed_o,    // for one tick: the queue has freed a slot
    output logic          idle_o
);
  // The injection lanes count as one more input, after the links.
  localparam int INPUTS = PORTS + 1;

  // Each input has its own routes, which keeps the multiplexers small.
  route_t link_routes_own[PORTS][CHANNELS*SLOTS], lane_routes_own[LANES*SLOTS];
  detour_row_t detours_q[DETOUR_NODES/8];
  queue_mask_t forward_q;  // the first packet has yet to be read by a link
  queue_mask_t moving;     // the first packet leaves, or another can be posted

  function automatic queue_mask_t queues_of(int source);
    return source == PORTS ? LANE_QUEUES : queue_mask_t'({CHANNELS{1'b1}}) << CHANNELS * source;
  endfunction

  function automatic logic [5:0] lane_place(queue_t queue, total_t total);
    return {lane_t'(queue - queue_t'(LINK_QUEUES)), total[1:0]};
  endfunction

  // Eight totals at once. The top bit of each is added apart, so that none carries into the next.
  function automatic logic [31:0] counted_up(logic [31:0] totals, logic [7:0] which);
    logic [31:0] ones = (32'(which) | 32'(which) << 12) & 32'h000f000f;
    ones = (ones | ones << 6) & 32'h03030303;
    ones = (ones | ones << 3) & 32'h11111111;
    return (totals & 32'h77777777) + ones ^ totals & 32'h88888888;
  endfunction

  assign moving = sent_i | delivered_i | backlog_o & ~(forward_q | deliver_o);
  assign idle_o = (moving | freed_o) == '0;

    always_ff @(posedge dma_clk_i) begin
    if (reset_i && detour_i.load) detours_q[detour_i.row] <= detour_i.outputs;
  end

  always_ff @(posedge clk_i) begin
    automatic logic [INPUTS-1:0] arriving = {inject_i, admit_i};
    automatic queue_mask_t waiting = waiting_o & ~granted_i;

    if (reset_i) begin
      waiting = '0;

      {heads_o, tails_o} <= '0;
      {forward_q, deliver_o, backlog_o, freed_o} <= '0;
    end else if (arriving == '0 && moving == '0) begin
      freed_o <= '0;
    end else begin
      automatic queue_mask_t forward = forward_q & ~sent_i;
      automatic queue_mask_t deliver = deliver_o & ~delivered_i;
      automatic queue_mask_t freed = (sent_i | delivered_i) & ~(forward | deliver);
      automatic queue_mask_t backlog = backlog_o;
      automatic queue_totals_t heads = heads_o;
      automatic queue_totals_t tails = tails_o;
      automatic queue_mask_t unposted = '0;

      if (freed != '0) begin
        for (int first = 0; first < QUEUES; first += 8) heads[first+:8] = counted_up(heads[first+:8], freed[first+:8]);
        heads_o <= heads;
      end

      if (arriving != '0) begin
        for (int source = 0; source < INPUTS; source++) begin
          if (arriving[source]) begin
            automatic header_t header = source == PORTS ? inject_header_i : link_beat_i[source%PORTS];
            automatic queue_t queue = source == PORTS ? lane_queue(inject_lane_i) : link_queue(source, header.channel);
            automatic route_t route = route_packet(header, straps_i, source != PORTS);
            if (straps_i.detours) begin
              automatic detour_place_t place = place_in_table(header, straps_i);
              route = detoured(route, detours_q[place.row][place.column], straps_i.dead,
                               source != PORTS && header.channel == CHANNEL_ESCAPE);
            end
            if (source == PORTS) lane_routes_own[lane_place(queue, tails[queue])] = route;
            else link_routes_own[source%PORTS][4'(slot_at(queue, tails[queue]))] = route;
            tails[queue] += 1'b1;
            backlog |= queue_bit(queue);

            no_overflow : assert (total_t'(tails[queue] - heads[queue]) <= total_t'(SLOTS));
            has_somewhere_to_go : assert (route.deliver || route.escape != '0);
            one_escape : assert ($onehot0(route.escape));
            avoids_dead_links : assert (((route.escape | route.adaptive) & straps_i.dead) == '0);
          end
        end
        tails_o <= tails;
      end

      unposted = backlog & ~(forward | deliver);
      if (unposted != '0) begin
        automatic port_wants_t wants_adaptive = wants_adaptive_o;
        automatic port_wants_t wants_escape = wants_escape_o;
        for (int source = 0; source < INPUTS; source++) begin
          if ((unposted & queues_of(source)) != '0) begin
            automatic queue_t queue = first_set(unposted & queues_of(source));
            automatic queue_mask_t own = queue_bit(queue);
            automatic route_t route = source == PORTS ? lane_routes_own[lane_place(queue, heads[queue])] :
                link_routes_own[source%PORTS][4'(slot_at(queue, heads[queue]))];
            for (int port = 0; port < PORTS; port++) begin
              wants_adaptive[port] = wants_adaptive[port] & ~own | queue_mask_t'(route.adaptive[port]) << queue;
              wants_escape[port] = wants_escape[port] & ~own | queue_mask_t'(route.escape[port]) << queue;
            end
            forward |= queue_mask_t'(route.escape != '0) << queue;
            waiting |= queue_mask_t'(route.escape != '0) << queue;
            deliver |= queue_mask_t'(route.deliver) << queue;
            if (total_t'(tails[queue] - heads[queue]) == 1) backlog &= ~own;
          end
        end
        wants_adaptive_o <= wants_adaptive;
        wants_escape_o <= wants_escape;
      end

      forward_q <= forward;
      deliver_o <= deliver;
      backlog_o <= backlog;
      freed_o <= freed;

      only_posted_packets_leave : assert ((sent_i & ~forward_q | delivered_i & ~deliver_o) == '0);
    end
    waiting_o <= waiting;
  end
endmodule
