// Stores the packets that the router offers: one burst for a FIFO packet or a put, and one for each
// descriptor of a remote get. A packet whose FIFO is full, or not yet set up, is refused and stays
// in the router. Tails and counters move only once memory has answered, so they never run ahead
// of the data.
module dma_receiver
  import map_pkg::*;
  import torus_pkg::*;
  import dma_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input  logic       offer_i,
    input  header_t    header_i,
    output logic       accept_o,
    output logic       refuse_o,
    output logic       unload_o,
    output logic [3:0] unload_from_o,

    output logic     fifo_look_o,
    input  vacancy_t fifo_vacancy_i,
    output logic     fifo_claim_o,
    output logic     fifo_publish_o,
    output logic     reply_look_o,
    input  vacancy_t reply_vacancy_i,
    output logic     reply_claim_o,
    output logic     reply_publish_o,
    output logic     counter_look_o,
    output claim_t   claim_o,
    input  verdict_t verdict_i,
    output logic     count_o,

    output logic [7:0] landed_target_o,  // for whichever is publishing or counting
    output logic [7:0] landed_bytes_o,

    output logic   write_valid_o,
    input  logic   write_ready_i,
    output burst_t write_o,
    input  logic   write_done_i,

    output logic        taken_o,  // for one tick, with the header: a tap for observers
    output header_t     taken_header_o,
    output group_mask_t landed_o,  // for one tick
    output report_t     report_o,
    output logic        idle_o
);
  typedef struct packed {
    kind_t kind;
    logic [7:0] target;
    logic [7:0] bytes;
  } errand_t;

  logic [2:0] stored_q;  // descriptors of this remote get already written
  logic writes, last_write, errands_full;
  errand_t oldest;
  burst_t burst;
  cause_t cause;
  ring_index_t descriptors;

  assign descriptors = ring_index_t'(header_i.bytes[7:5]);
  assign fifo_look_o = offer_i && header_i.kind == KIND_FIFO;
  assign reply_look_o = offer_i && header_i.kind == KIND_GET;
  assign counter_look_o = offer_i && header_i.kind == KIND_PUT;
  assign claim_o = {
    header_i.target, header_i.key, 32'(header_i.bytes), header_i.offset_high, header_i.offset_low
  };

  always_comb begin
    {writes, refuse_o, unload_from_o, burst} = '0;
    last_write = 1'b1;
    cause = CAUSE_NONE;
    if (offer_i) begin
      unique case (header_i.kind)
        KIND_FIFO: begin
          if (header_i.target >= 8'(ALL_RECEPTION_FIFOS)) cause = CAUSE_NO_RECEPTION_FIFO;
          else refuse_o = fifo_vacancy_i.room == '0;
          burst.group = group_of_reception_fifo(fifo_t'(header_i.target));
          burst.bytes = 9'(header_i.bytes) + 9'(BEAT_BYTES);
          burst.address = fifo_vacancy_i.address;
        end
        KIND_PUT: begin
          if (verdict_i.stale) cause = CAUSE_STALE_PUT;
          else if (verdict_i.out_of_bounds) cause = CAUSE_PUT_BOUNDS;
          burst = {group_of_counter(header_i.target), 9'(header_i.bytes), verdict_i.address};
          unload_from_o = 4'd1;
        end
        KIND_GET: begin
          // Replies that shared the requests' class could wait on requests that wait on them.
          if (header_i.target >= 8'(ALL_INJECTION_FIFOS) || is_priority_lane(reply_vacancy_i.lane) ||
              (reply_vacancy_i.capacity != '0 && reply_vacancy_i.capacity < descriptors))
            cause = CAUSE_NO_REPLY_FIFO;
          else refuse_o = stored_q == '0 && reply_vacancy_i.room < descriptors;
          burst.group = group_of_injection_fifo(fifo_t'(header_i.target));
          burst.bytes = 9'(DESCRIPTOR_BYTES);
          burst.address = reply_vacancy_i.address;
          unload_from_o = {stored_q, 1'b1};
          last_write = stored_q + 1'b1 == 3'(descriptors);
        end
        KIND_TEST: ;
      endcase
      writes = header_i.kind != KIND_TEST && cause == CAUSE_NONE && !refuse_o;
    end
  end

  assign unload_o = writes && !errands_full && (!write_valid_o || write_ready_i);
  assign accept_o = writes ? unload_o && last_write : offer_i && !refuse_o;
  assign fifo_claim_o = unload_o && fifo_look_o;
  assign reply_claim_o = unload_o && reply_look_o;

  small_fifo #(.WIDTH($bits(errand_t))) errands (
      .clk_i, .reset_i,
      .push_i(unload_o), .entry_i({header_i.kind, header_i.target, header_i.bytes}), .full_o(errands_full),
      .pop_i(write_done_i), .oldest_o(oldest)
  );

  assign fifo_publish_o = write_done_i && oldest.kind == KIND_FIFO;
  assign reply_publish_o = write_done_i && oldest.kind == KIND_GET;
  assign count_o = write_done_i && oldest.kind == KIND_PUT;
  assign landed_target_o = oldest.target;
  assign landed_bytes_o = oldest.bytes;

  assign idle_o = !write_valid_o && !taken_o && landed_o == '0 && report_o.what.cause == CAUSE_NONE;

  always_ff @(posedge clk_i) begin
    if (write_ready_i) write_valid_o <= 1'b0;
    taken_o  <= 1'b0;
    report_o <= '0;
    landed_o <= group_mask_t'(fifo_publish_o) << group_of_reception_fifo(fifo_t'(oldest.target));

    if (unload_o) begin
      write_valid_o <= 1'b1;
      write_o <= burst;
      stored_q <= last_write ? '0 : stored_q + 1'b1;
    end
    if (accept_o) begin
      taken_o <= 1'b1;
      taken_header_o <= header_i;
      if (cause != CAUSE_NONE) begin
        report_o <= report_of(cause, burst.group, header_i.target, header_i.offset_low + 32'(header_i.bytes));
      end
    end

    if (reset_i) begin
      {write_valid_o, taken_o, landed_o, stored_q} <= '0;
      report_o <= '0;
    end
  end
endmodule
