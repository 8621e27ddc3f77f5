// The DMA engine: a sender and a receiver, around the FIFOs and counters that software programs.
// It moves at most one packet each way in a tick.
module dma_engine
  import map_pkg::*;
  import torus_pkg::*;
  import dma_pkg::*;
(
    input logic    clk_i,
    input logic    reset_i,
    input straps_t straps_i,

    input  logic        access_valid_i,
    input  access_t     access_i,
    output logic [31:0] read_data_o,

    output logic   read_valid_o,
    input  logic   read_ready_i,
    output burst_t read_o,
    input  logic   read_done_i,
    input  beat_t [PAYLOAD_BEATS-1:0] read_data_i,
    output logic   write_valid_o,
    input  logic   write_ready_i,
    output burst_t write_o,
    input  logic   write_done_i,

    input  lane_mask_t room_i,
    output logic       reserve_o,
    output lane_t      reserve_lane_o,
    output logic       fill_o,
    output lane_t      fill_lane_o,
    output header_t    fill_header_o,

    input  logic       offer_i,
    input  header_t    offer_header_i,
    output logic       accept_o,
    output logic       refuse_o,
    output logic       room_made_o,
    output logic       unload_o,
    output logic [3:0] unload_from_o,

    output logic        taken_o,
    output header_t     taken_header_o,
    output logic        sent_o,
    output fifo_t       sent_fifo_o,
    output logic        sent_last_o,
    output header_t     sent_header_o,
    input  group_mask_t tree_event_i,
    output group_mask_t event_o,
    output group_mask_t interrupt_o,
    output report_t     send_report_o,
    output report_t     receive_report_o,
    output logic        idle_o
);
  logic [31:0] injection_fifo_data, reception_fifo_data, source_data, sink_data, group_data;
  group_mask_t retired, landed, source_zero, sink_zero;
  logic injection_room_made, reception_room_made, sender_idle, receiver_idle;

  fifo_mask_t unread;
  logic ring_look, fetch, retire, source_look, source_count;
  fifo_t fetch_ring, retire_ring;
  bus_address_t ring_address;
  lane_t ring_lane;
  claim_t source_claim, sink_claim;
  verdict_t source_verdict, sink_verdict;
  counter_t source_counter;
  logic [7:0] source_bytes, landed_target, landed_bytes;

  logic fifo_look, fifo_claim, fifo_publish, reply_look, reply_claim, reply_publish;
  logic sink_look, sink_count;
  vacancy_t fifo_vacancy, reply_vacancy;

  // Each part answers an access that is not its own with zero.
  assign read_data_o = injection_fifo_data | reception_fifo_data | source_data | sink_data | group_data;
  assign room_made_o = injection_room_made || reception_room_made;
  assign event_o = retired | landed | source_zero | sink_zero | tree_event_i;
  assign idle_o = sender_idle && receiver_idle && !room_made_o && event_o == '0;

  dma_sender sender (
      .clk_i, .reset_i, .straps_i,
      .read_valid_o, .read_ready_i, .read_o, .read_done_i, .read_data_i,
      .room_i, .reserve_o, .reserve_lane_o, .fill_o, .fill_lane_o, .fill_header_o,
      .sent_o, .sent_fifo_o, .sent_last_o, .sent_header_o,
      .unread_i(unread), .ring_look_o(ring_look), .ring_o(fetch_ring),
      .ring_address_i(ring_address), .ring_lane_i(ring_lane),
      .fetch_o(fetch), .retire_o(retire), .retire_ring_o(retire_ring),
      .counter_look_o(source_look), .claim_o(source_claim), .verdict_i(source_verdict),
      .count_o(source_count), .count_counter_o(source_counter), .count_bytes_o(source_bytes),
      .retired_o(retired), .report_o(send_report_o), .idle_o(sender_idle)
  );

  dma_receiver receiver (
      .clk_i, .reset_i, .offer_i, .accept_o, .refuse_o, .unload_o, .unload_from_o,
      .write_valid_o, .write_ready_i, .write_o, .write_done_i, .taken_o, .taken_header_o,
      .header_i(offer_header_i),
      .fifo_look_o(fifo_look), .fifo_vacancy_i(fifo_vacancy),
      .fifo_claim_o(fifo_claim), .fifo_publish_o(fifo_publish),
      .reply_look_o(reply_look), .reply_vacancy_i(reply_vacancy),
      .reply_claim_o(reply_claim), .reply_publish_o(reply_publish),
      .counter_look_o(sink_look), .claim_o(sink_claim), .verdict_i(sink_verdict), .count_o(sink_count),
      .landed_target_o(landed_target), .landed_bytes_o(landed_bytes),
      .landed_o(landed), .report_o(receive_report_o), .idle_o(receiver_idle)
  );

  dma_rings #(
      .BLOCK(BLOCK_INJECTION_FIFO), .COUNT(ALL_INJECTION_FIFOS), .SLOT_BYTES(DESCRIPTOR_BYTES)
  ) injection_fifos (
      .clk_i, .reset_i, .access_valid_i, .access_i, .read_data_o(injection_fifo_data),
      .produce_look_i(reply_look), .produce_ring_i(fifo_t'(offer_header_i.target)), .vacancy_o(reply_vacancy),
      .claim_i(reply_claim), .publish_i(reply_publish), .publish_ring_i(fifo_t'(landed_target)),
      .unread_o(unread), .consume_look_i(ring_look), .consume_ring_i(fetch_ring),
      .unread_address_o(ring_address), .unread_lane_o(ring_lane),
      .fetch_i(fetch), .retire_i(retire), .retire_ring_i(retire_ring),
      .room_made_o(injection_room_made)
  );

  // Software is the only consumer of these.
  /* verilator lint_off PINCONNECTEMPTY */
  dma_rings #(
      .BLOCK(BLOCK_RECEPTION_FIFO), .COUNT(ALL_RECEPTION_FIFOS), .SLOT_BYTES(PACKET_BYTES)
  ) reception_fifos (
      .clk_i, .reset_i, .access_valid_i, .access_i, .read_data_o(reception_fifo_data),
      .produce_look_i(fifo_look), .produce_ring_i(fifo_t'(offer_header_i.target)), .vacancy_o(fifo_vacancy),
      .claim_i(fifo_claim), .publish_i(fifo_publish), .publish_ring_i(fifo_t'(landed_target)),
      .unread_o(), .consume_look_i(1'b0), .consume_ring_i('0), .unread_address_o(), .unread_lane_o(),
      .fetch_i(1'b0), .retire_i(1'b0), .retire_ring_i('0),
      .room_made_o(reception_room_made)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  dma_counters #(.BLOCK(BLOCK_INJECTION_COUNTER)) injection_counters (
      .clk_i, .reset_i, .access_valid_i, .access_i, .read_data_o(source_data),
      .look_i(source_look), .claim_i(source_claim), .verdict_o(source_verdict),
      .count_i(source_count), .count_counter_i(source_counter), .count_bytes_i(source_bytes),
      .reached_zero_o(source_zero)
  );

  dma_counters #(.BLOCK(BLOCK_RECEPTION_COUNTER)) reception_counters (
      .clk_i, .reset_i, .access_valid_i, .access_i, .read_data_o(sink_data),
      .look_i(sink_look), .claim_i(sink_claim), .verdict_o(sink_verdict),
      .count_i(sink_count), .count_counter_i(landed_target), .count_bytes_i(landed_bytes),
      .reached_zero_o(sink_zero)
  );

  dma_events events (
      .clk_i, .reset_i, .access_valid_i, .access_i, .interrupt_o,
      .read_data_o(group_data), .event_i(event_o)
  );
endmodule
