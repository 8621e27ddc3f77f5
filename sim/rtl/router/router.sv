// A torus router. A hop takes two ticks: in the first a header is stored and routed, and in the
// second it wins an output and leaves.
module router
  import map_pkg::*;
  import torus_pkg::*;
(
    input logic    clk_i,
    input logic    dma_clk_i,  // for the ports to the DMA engine and the registers; see `dma_side_idle_o`
    input logic    reset_i,
    input straps_t straps_i,
    input detour_t detour_i,
    input logic [PORTS-1:0][7:0] link_rests_i,

    input  port_mask_t link_valid_i,
    input  port_mask_t link_first_i,
    input  port_beats_t link_beat_i,
    output port_mask_t credit_valid_o,
    output port_credits_t credit_o,
    output port_mask_t link_valid_o,
    output port_mask_t link_first_o,
    output port_beats_t link_beat_o,
    input  port_mask_t credit_valid_i,
    input  port_credits_t credit_i,

    output lane_mask_t room_o,
    input  logic       reserve_i,
    input  lane_t      reserve_lane_i,
    input  logic       fill_i,
    input  lane_t      fill_lane_i,
    input  header_t    fill_header_i,
    input  beat_t [PAYLOAD_BEATS-1:0] fill_payload_i,
    input  logic       test_valid_i,
    input  lane_t      test_lane_i,
    input  header_t    test_header_i,

    output logic       offer_o,
    output header_t    offer_header_o,
    input  logic       accept_i,
    input  logic       refuse_i,
    input  logic       room_made_i,
    input  logic       unload_i,
    input  logic [3:0] unload_from_i,
    output packet_t unloaded_o,

    input  logic        access_valid_i,
    input  access_t     access_i,
    output logic [31:0] read_data_o,

    input  logic        watch_i,
    output tap_events_t tap_events_o,
    output tap_waits_t  tap_waits_o,

    output port_mask_t started_o,  // these three are for one tick
    output port_mask_t retried_o,
    output port_mask_t damaged_o,
    output port_mask_t dead_o,
    output logic       needs_dma_o,
    output logic       dma_side_idle_o,
    output logic       ports_idle_o,
    output logic       idle_o
);
  port_mask_t expected, open, in_body, paused, restarted, answer, wanted, start, busy, window_full, unsure;
  port_mask_t fed_valid, fed_first, damaged_packet, damaged_credit;
  queue_mask_t filling, waiting, deliver, backlog, freed, granted, sent, delivered;
  port_wants_t wants_adaptive, wants_escape;
  queue_totals_t heads, tails;
  port_cursors_t input_cursor, read_cursor;
  port_beats_t read_beat, fed_beat;
  total_t [PORTS-1:0] received, acknowledged;
  channel_totals_t [PORTS-1:0] tokens;
  grant_t [PORTS-1:0] grant;
  logic inject, injection_idle, queues_idle, deliverable, replay_idle;
  lane_t inject_lane;
  header_t inject_header;
  logic pick;
  slot_t pick_slot, offer_slot;
  logic set_aside;

  // Packets that wait for a token or for room do not count: only an input can change their lot.
  assign idle_o = (start | busy | restarted | answer | credit_valid_o | damaged_packet) == '0 &&
      queues_idle && !deliverable && replay_idle;
  assign needs_dma_o = deliverable || (freed & LANE_QUEUES) != '0;
  assign ports_idle_o = injection_idle && !offer_o;
  assign dma_side_idle_o = ports_idle_o && delivered == '0;
  assign started_o = start;
  assign damaged_o = damaged_packet | damaged_credit;

  link_receivers receivers (
      .clk_i, .reset_i, .valid_i(link_valid_i), .first_i(link_first_i), .beat_i(link_beat_i), .tails_i(tails),
      .expected_o(expected), .open_o(open), .in_body_o(in_body), .cursor_o(input_cursor), .paused_o(paused),
      .filling_o(filling), .received_o(received),
      .restarted_o(restarted), .answer_o(answer), .damaged_o(damaged_packet)
  );

  injection_port injection (
      .clk_i(dma_clk_i), .reset_i, .room_o, .reserve_i, .reserve_lane_i, .fill_i, .fill_lane_i, .fill_header_i,
      .test_valid_i, .test_lane_i, .test_header_i,
      .freed_i(freed[LINK_QUEUES+:LANES]),
      .inject_o(inject), .inject_lane_o(inject_lane), .inject_header_o(inject_header),
      .idle_o(injection_idle)
  );

  switch_allocator allocator (
      .clk_i, .reset_i,
      .bubble_rule_i(straps_i.bubble), .waiting_i(waiting),
      .wants_adaptive_i(wants_adaptive), .wants_escape_i(wants_escape),
      .busy_i(busy | window_full), .tokens_i(tokens),
      .wanted_o(wanted), .start_o(start), .grant_o(grant), .granted_o(granted)
  );

  token_ledger ledger (
      .clk_i, .reset_i, .credit_valid_i, .credit_i, .credit_valid_o, .credit_o,
      .start_i(start), .grant_i(grant), .tokens_o(tokens),
      .acknowledged_o(acknowledged), .unsure_o(unsure), .damaged_o(damaged_credit),
      .freed_i(freed), .answer_i(answer), .heads_i(heads), .received_i(received)
  );

  link_senders senders (
      .clk_i, .reset_i, .rests_i(link_rests_i),
      .start_i(start), .grant_i(grant), .heads_i(heads),
      .input_cursor_i(input_cursor), .input_paused_i(paused), .input_restarted_i(restarted),
      .read_cursor_o(read_cursor), .read_beat_i(read_beat),
      .busy_o(busy), .sent_o(sent), .valid_o(fed_valid), .first_o(fed_first), .beat_o(fed_beat)
  );

  link_replay replay (
      .clk_i, .reset_i, .rests_i(link_rests_i), .retried_o, .dead_o,
      .valid_i(fed_valid), .first_i(fed_first), .last_i(fed_valid & ~busy), .beat_i(fed_beat),
      .full_o(window_full), .acknowledged_i(acknowledged), .unsure_i(unsure),
      .valid_o(link_valid_o), .first_o(link_first_o), .beat_o(link_beat_o), .idle_o(replay_idle)
  );

  queue_table queues (
      .clk_i, .dma_clk_i, .reset_i, .straps_i, .detour_i, .admit_i(expected & ~open), .link_beat_i,
      .inject_i(inject), .inject_lane_i(inject_lane), .inject_header_i(inject_header),
      .granted_i(granted), .sent_i(sent), .delivered_i(delivered),
      .heads_o(heads), .tails_o(tails), .waiting_o(waiting),
      .wants_adaptive_o(wants_adaptive), .wants_escape_o(wants_escape),
      .deliver_o(deliver), .backlog_o(backlog), .freed_o(freed), .idle_o(queues_idle)
  );

  packet_buffer buffer (
      .clk_i, .dma_clk_i, .link_valid_i, .link_first_i, .link_beat_i,
      .expected_i(expected), .open_i(open), .in_body_i(in_body), .link_cursor_i(input_cursor), .tails_i(tails),
      .inject_i(inject), .inject_lane_i(inject_lane), .inject_header_i(inject_header),
      .inject_payload_i(fill_payload_i),
      .reading_i(busy | start), .read_cursor_i(read_cursor), .read_beat_o(read_beat),
      .pick_i(pick), .pick_slot_i(pick_slot), .offer_slot_i(offer_slot),
      .offer_header_o, .unload_i, .unload_from_i, .unloaded_o
  );

  delivery_port delivery (
      .clk_i(dma_clk_i), .reset_i, .offer_o, .accept_i, .refuse_i, .room_made_i,
      .deliver_i(deliver), .backlog_i(backlog), .filling_i(filling), .heads_i(heads),
      .pick_o(pick), .pick_slot_o(pick_slot), .offer_slot_o(offer_slot), .set_aside_o(set_aside),
      .delivered_o(delivered), .ready_o(deliverable)
  );

  router_probe probe (
      .clk_i(dma_clk_i), .access_valid_i, .access_i, .read_data_o,
      .heads_i(heads), .tails_i(tails), .waiting_i(waiting), .deliver_i(deliver),
      .wants_escape_i(wants_escape), .tokens_i(tokens)
  );

  router_tap tap (
      .clk_i, .watch_i, .inject_i(inject), .inject_lane_i(inject_lane), .inject_header_i(inject_header),
      .heads_i(heads), .waiting_i(waiting), .granted_i(granted),
      .wants_adaptive_i(wants_adaptive), .wants_escape_i(wants_escape),
      .wanted_i(wanted), .busy_i(busy), .start_i(start), .grant_i(grant),
      .offer_i(offer_o), .offer_slot_i(offer_slot), .offer_header_i(offer_header_o),
      .refuse_i, .set_aside_i(set_aside),
      .events_o(tap_events_o), .waits_o(tap_waits_o)
  );
endmodule
