// Keeps each packet that leaves until the far end has acknowledged it. Beats pass straight through
// while all is well. When an acknowledgement is overdue, the link goes back to the oldest packet and
// is fed from the copies until it has caught up. The senders never wait for that, except to start a
// packet when the window is full, so a retry on one link depends on no other.
module link_replay
  import map_pkg::*;
  import torus_pkg::*;
  import integrity_pkg::*;
(
    input logic clk_i,
    input logic reset_i,
    input logic [PORTS-1:0][7:0] rests_i,

    input  port_mask_t valid_i,
    input  port_mask_t first_i,
    input  port_mask_t last_i,
    input  beat_t [PORTS-1:0] beat_i,
    output port_mask_t full_o,

    input total_t [PORTS-1:0] acknowledged_i,
    input port_mask_t unsure_i,  // the last credit failed its check, and may have held tokens

    output port_mask_t valid_o,
    output port_mask_t first_o,
    output beat_t [PORTS-1:0] beat_o,

    output port_mask_t retried_o,  // for one tick
    output port_mask_t dead_o,     // it has run out of patience, though it goes on trying
    output logic       idle_o
);
  localparam int WINDOW = 4;
  localparam logic [2:0] OVERDUE = 6;  // ticks after a trailer; the answer takes 4

  typedef struct packed {
    total_t serial;
    logic [4:0] beat;
  } place_t;

  typedef struct packed {
    place_t written;
    place_t next;  // to be replayed
    logic [4:0] trailer_at;
    total_t acknowledged;
    logic [2:0] waited;
    logic [7:0] resting;
    patience_t silence;
  } link_t;

  beat_t copies_q[PORTS*WINDOW*32];
  link_t links_q[PORTS];
  beat_t replayed_q[PORTS];
  port_mask_t behind_q, replays_q, replays_first_q, owed_q;

  function automatic logic [9:0] index_of(int port, place_t place);
    return {3'(port), place.serial[1:0], place.beat};
  endfunction

  // A header from the past. The far end answers it with a credit.
  function automatic beat_t probe_for(total_t acknowledged);
    header_t header = '0;
    header.serial = acknowledged - 1'b1;
    header.check  = header_check(header);
    return header;
  endfunction

  assign valid_o = valid_i & ~behind_q | replays_q;
  assign first_o = first_i & ~behind_q | replays_first_q;
  assign idle_o  = (valid_i | behind_q | owed_q | unsure_i) == '0;

  always_comb begin
    beat_o = beat_i;
    if (replays_q != '0) begin
      for (int port = 0; port < PORTS; port++) if (replays_q[port]) beat_o[port] = replayed_q[port];
    end
  end

  always_ff @(posedge clk_i) begin
    automatic port_mask_t unsettled = first_i | last_i | behind_q | owed_q | unsure_i;
    automatic port_mask_t active = valid_i | unsettled | port_mask_t'({PORTS{reset_i}});
    {replays_q, replays_first_q, retried_o} <= '0;

    if (active != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (active[port]) begin
          automatic link_t link = links_q[port];
          automatic place_t fresh = link.written;  // not in memory until after this edge

          if (valid_i[port]) begin
            if (first_i[port]) fresh.beat = '0;
            copies_q[index_of(port, fresh)] <= beat_i[port];
            link.written = last_i[port] ? {fresh.serial + 1'b1, 5'd0} : fresh + 1'b1;
          end

          if (unsettled[port]) begin
            automatic place_t oldest = {acknowledged_i[port], 5'd0};
            automatic total_t news = oldest.serial - link.acknowledged;
            automatic total_t unanswered = link.written.serial - oldest.serial;
            automatic logic behind = behind_q[port];
            automatic logic waits;

            if (!behind) link.next = link.written;
            else if (first_i[port] && link.next.serial == fresh.serial) link.next = fresh;
            if (news > total_t'(link.next.serial - link.acknowledged)) link.next = oldest;
            link.acknowledged = oldest.serial;

            waits = news == '0 && (link.next.serial != oldest.serial || (unsure_i[port] && link.written == oldest));
            link.waited = waits ? link.waited + 1'b1 : '0;
            if (link.waited == OVERDUE + 1'b1) begin
              {behind, link.next, link.waited} = {1'b1, oldest, 3'd0};
              retried_o[port] <= unanswered != '0;
            end

            if (behind) begin
              automatic logic probes = link.next == link.written && !behind_q[port];
              if (link.next == link.written && !probes) begin
                behind = 1'b0;
              end else if (link.resting != '0 && !probes) begin
                link.resting -= 1'b1;
              end else if (link.next != fresh || probes) begin
                automatic header_t beat = probes ? probe_for(oldest.serial) : copies_q[index_of(port, link.next)];
                {replays_q[port], replays_first_q[port]} <= {1'b1, link.next.beat == '0};
                replayed_q[port] <= beat;
                if (link.next.beat == '0) link.trailer_at = beats_for(beat.bytes);
                if (link.next.beat == link.trailer_at) link.next = {link.next.serial + 1'b1, 5'd0};
                else if (!probes) link.next += 1'b1;
                link.resting = rests_i[port];
              end
            end

            link.silence = news == '0 && (unanswered != '0 || unsure_i[port]) ? link.silence + 1'b1 : '0;
            if (link.silence == '1) dead_o[port] <= 1'b1;
            full_o[port] <= unanswered + total_t'(link.written.beat != '0) >= total_t'(WINDOW);
            behind_q[port] <= behind;
            owed_q[port] <= unanswered != '0;
            only_sent_packets_are_acknowledged : assert (reset_i || unanswered <= total_t'(WINDOW));
          end
          links_q[port] <= reset_i ? '0 : link;
        end
      end
    end
    if (reset_i) {behind_q, replays_q, replays_first_q, owed_q, full_o, retried_o, dead_o} <= '0;
  end
endmodule
