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
    input  port_beats_t beat_i,
    output port_mask_t full_o,

    input total_t [PORTS-1:0] acknowledged_i,
    input port_mask_t unsure_i,  // the last credit failed its check, and may have held tokens

    output port_mask_t valid_o,
    output port_mask_t first_o,
    output port_beats_t beat_o,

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

  place_t written_own[PORTS];
  place_t next_own[PORTS];  // to be replayed
  logic [4:0] trailer_at_own[PORTS];
  total_t acknowledged_own[PORTS];
  logic [2:0] waited_own[PORTS];
  logic [7:0] resting_own[PORTS];
  patience_t silence_own[PORTS];
  beat_t copies_q[PORTS*WINDOW*32];
  port_beats_t replayed_q;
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
    automatic port_mask_t was_behind = behind_q, behind = behind_q, owed = owed_q, full = full_o;
    automatic port_mask_t replays = '0, replays_first = '0, retried = '0;
    automatic place_t fresh = '0, written = '0, oldest = '0, next = '0;
    automatic total_t news = '0, unanswered = '0;
    automatic logic waits = 1'b0, probes = 1'b0;

    for (int port = 0; port < PORTS; port++) begin
      if (valid_i[port]) begin
        fresh = first_i[port] ? {written_own[port].serial, 5'd0} : written_own[port];
        copies_q[index_of(port, fresh)] <= beat_i[port];
        written_own[port] = fresh + 1'b1;
      end
    end

    if (unsettled != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (unsettled[port]) begin
          fresh = written_own[port] - place_t'(valid_i[port]);  // not in memory until after this edge
          written = last_i[port] ? {fresh.serial + 1'b1, 5'd0} : written_own[port];
          oldest = {acknowledged_i[port], 5'd0};
          news = oldest.serial - acknowledged_own[port];
          unanswered = written.serial - oldest.serial;

          next = behind[port] ? next_own[port] : written;
          if (behind[port] && first_i[port] && next.serial == fresh.serial) next = fresh;
          if (news > total_t'(next.serial - acknowledged_own[port])) next = oldest;

          waits = news == '0 && (next.serial != oldest.serial || (unsure_i[port] && written == oldest));
          waited_own[port] = waits ? waited_own[port] + 1'b1 : '0;
          if (waited_own[port] == OVERDUE + 1'b1) begin
            {behind[port], next, waited_own[port]} = {1'b1, oldest, 3'd0};
            retried[port] = unanswered != '0;
          end

          if (behind[port]) begin
            probes = next == written && !was_behind[port];
            if (next == written && !probes) begin
              behind[port] = 1'b0;
            end else if (resting_own[port] != '0 && !probes) begin
              resting_own[port] -= 1'b1;
            end else if (next != fresh || probes) begin
              automatic beat_t beat = probes ? probe_for(oldest.serial) : copies_q[index_of(port, next)];
              {replays[port], replays_first[port]} = {1'b1, next.beat == '0};
              replayed_q[port] <= beat;
              if (next.beat == '0) trailer_at_own[port] = beats_of(beat);
              if (next.beat == trailer_at_own[port]) next = {next.serial + 1'b1, 5'd0};
              else if (!probes) next += 1'b1;
              resting_own[port] = rests_i[port];
            end
          end

          silence_own[port] = news == '0 && (unanswered != '0 || unsure_i[port]) ? silence_own[port] + 1'b1 : '0;
          if (silence_own[port] == '1) dead_o[port] <= 1'b1;
          {written_own[port], next_own[port], acknowledged_own[port]} = {written, next, oldest.serial};
          full[port] = unanswered + total_t'(written.beat != '0) >= total_t'(WINDOW);
          owed[port] = unanswered != '0;
          only_sent_packets_are_acknowledged : assert (reset_i || unanswered <= total_t'(WINDOW));
        end
      end
    end
    behind_q <= behind;
    owed_q <= owed;
    full_o <= full;
    replays_q <= replays;
    replays_first_q <= replays_first;
    retried_o <= retried;

    if (reset_i) begin
      {behind_q, replays_q, replays_first_q, owed_q, full_o, retried_o, dead_o} <= '0;
      for (int port = 0; port < PORTS; port++) begin
        {written_own[port], acknowledged_own[port], waited_own[port], resting_own[port], silence_own[port]} = '0;
      end
    end
  end
endmodule
