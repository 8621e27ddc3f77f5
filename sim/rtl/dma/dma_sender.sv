// Turns descriptors into packets. Each tick it asks memory for one thing: a descriptor if a FIFO
// needs one, else the next payload for a lane with room. Lanes take turns, and so do the FIFOs of a
// lane, a packet at a time, so a long message never holds up a short one from another FIFO.
module dma_sender
  import map_pkg::*;
  import torus_pkg::*;
  import dma_pkg::*;
(
    input logic    clk_i,
    input logic    reset_i,
    input straps_t straps_i,

    input  fifo_mask_t   unread_i,
    output logic         ring_look_o,
    output fifo_t        ring_o,
    input  bus_address_t ring_address_i,
    input  lane_t        ring_lane_i,
    output logic         fetch_o,
    output logic         retire_o,
    output fifo_t        retire_ring_o,

    output logic       counter_look_o,
    output claim_t     claim_o,
    input  verdict_t   verdict_i,
    output logic       count_o,
    output counter_t   count_counter_o,
    output logic [7:0] count_bytes_o,

    output logic   read_valid_o,
    input  logic   read_ready_i,
    output burst_t read_o,
    input  logic   read_done_i,
    input  beat_t [PAYLOAD_BEATS-1:0] read_data_i,

    input  lane_mask_t room_i,
    output logic       reserve_o,
    output lane_t      reserve_lane_o,
    output logic       fill_o,
    output lane_t      fill_lane_o,
    output header_t    fill_header_o,

    // A tap on what was filled at the last edge.
    output logic       sent_o,
    output fifo_t      sent_fifo_o,
    output logic       sent_last_o,  // of its descriptor
    output header_t    sent_header_o,

    output group_mask_t retired_o,  // for one tick
    output report_t     report_o,
    output logic        idle_o
);
  // What to do when a read is answered. A refused descriptor makes an empty read, to retire in order.
  typedef struct packed {
    logic is_descriptor;
    logic is_payload;
    logic retires;
    fifo_t fifo;
    lane_t lane;
    counter_t counter;
    header_t header;
  } errand_t;

  header_t header_q[ALL_INJECTION_FIFOS];
  transfer_t transfer_q[ALL_INJECTION_FIFOS];
  logic [31:0] done_q[ALL_INJECTION_FIFOS];  // bytes of the descriptor already asked for
  fifo_mask_t engaged_q;                     // has a descriptor here or on its way
  fifo_mask_t loaded_q[LANES];               // has one here; meaningful only in `lanes_q`
  lane_mask_t lanes_q;
  lane_t previous_lane_q;
  fifo_t previous_fifo_q[LANES];

  errand_t errand, oldest;
  logic errands_full, issue;
  fifo_t fifo;
  cause_t cause;
  lane_mask_t ready_lanes;

  function automatic header_t next_header(header_t first, transfer_t transfer, logic [31:0] done, straps_t here);
    header_t header = first;
    logic [31:0] left = transfer.length - done;
    if (transfer.local_copy) {header.x, header.y, header.z} = {here.x, here.y, here.z};
    {header.offset_high, header.offset_low} = {first.offset_high, first.offset_low} + 48'(done);
    header.bytes = left < PAYLOAD_BYTES ? 8'(left) : 8'(PAYLOAD_BYTES);
    return header;
  endfunction

  function automatic cause_t flaw_in(header_t header, transfer_t transfer, lane_t lane, straps_t here);
    logic [2:0] axes = {header.x != here.x, header.y != here.y, header.z != here.z};
    logic whole_descriptors = transfer.length[4:0] == '0 && transfer.length - 1 < PAYLOAD_BYTES;
    if (header.x > here.last_x || header.y > here.last_y || header.z > here.last_z) return CAUSE_NO_SUCH_NODE;
    if (header.deposit && (axes & (axes - 1'b1)) != '0) return CAUSE_BENT_DEPOSIT;
    if (header.deposit && here.detours) return CAUSE_DETOURED_DEPOSIT;
    if (header.kind == KIND_GET && !(whole_descriptors && is_priority_lane(lane))) return CAUSE_BAD_GET;
    return CAUSE_NONE;
  endfunction

  assign ready_lanes = lanes_q & room_i;
  assign ring_look_o = (unread_i & ~engaged_q) != '0;
  assign counter_look_o = !ring_look_o && ready_lanes != '0;
  assign ring_o = fifo;

  always_comb begin : choose
    fifo = '0;
    reserve_lane_o = '0;
    claim_o = '0;
    if (ring_look_o) begin
      fifo = first_fifo(unread_i & ~engaged_q);
    end else if (counter_look_o) begin
      reserve_lane_o = lane_t'(next_in_turn(64'(ready_lanes), 6'(previous_lane_q)));
      fifo = next_fifo_in_turn(loaded_q[reserve_lane_o], previous_fifo_q[reserve_lane_o]);
      claim_o.counter = transfer_q[fifo].counter;
      claim_o.key = transfer_q[fifo].key;
      claim_o.length = transfer_q[fifo].length - done_q[fifo];
      claim_o.offset = {transfer_q[fifo].source_high, transfer_q[fifo].source_low} + 48'(done_q[fifo]);
    end
  end

  always_comb begin : plan
    errand = '0;
    errand.fifo = fifo;
    cause = CAUSE_NONE;
    if (ring_look_o) begin
      errand.is_descriptor = 1'b1;
      errand.lane = ring_lane_i;
    end else if (counter_look_o) begin
      errand.header = next_header(header_q[fifo], transfer_q[fifo], done_q[fifo], straps_i);
      if (verdict_i.stale) cause = CAUSE_STALE_SOURCE;
      else if (verdict_i.out_of_bounds) cause = CAUSE_SOURCE_BOUNDS;
      else cause = flaw_in(errand.header, transfer_q[fifo], reserve_lane_o, straps_i);

      errand.is_payload = cause == CAUSE_NONE;
      errand.retires = claim_o.length <= PAYLOAD_BYTES || cause != CAUSE_NONE;
      errand.lane = reserve_lane_o;
      errand.counter = claim_o.counter;
    end
  end

  assign issue = (ring_look_o || counter_look_o) && !errands_full && (!read_valid_o || read_ready_i);
  assign fetch_o = issue && ring_look_o;
  assign reserve_o = issue && errand.is_payload;

  small_fifo #(.WIDTH($bits(errand_t))) errands (
      .clk_i, .reset_i,
      .push_i(issue), .entry_i(errand), .full_o(errands_full), .pop_i(read_done_i), .oldest_o(oldest)
  );

  assign fill_o = read_done_i && oldest.is_payload;
  assign fill_lane_o = oldest.lane;
  assign fill_header_o = oldest.header;
  assign count_o = fill_o;
  assign count_counter_o = oldest.counter;
  assign count_bytes_o = oldest.header.bytes;

  always_ff @(posedge clk_i) begin
    sent_o <= fill_o;
    if (fill_o) {sent_fifo_o, sent_last_o, sent_header_o} <= {oldest.fifo, oldest.retires, oldest.header};
  end
  assign retire_o = read_done_i && oldest.retires;
  assign retire_ring_o = oldest.fifo;

  assign idle_o = !read_valid_o && retired_o == '0 && report_o.what.cause == CAUSE_NONE &&
      (errands_full || !(ring_look_o || counter_look_o));

  always_ff @(posedge clk_i) begin
    automatic fifo_mask_t finished = '0;
    if (read_ready_i) read_valid_o <= 1'b0;
    retired_o <= '0;
    report_o  <= '0;

    if (issue) begin
      read_valid_o <= 1'b1;
      read_o.group <= group_of_injection_fifo(fifo);
      if (errand.is_descriptor) begin
        read_o.address <= ring_address_i;
        read_o.bytes <= 9'(DESCRIPTOR_BYTES);
        engaged_q[fifo] <= 1'b1;
      end else begin
        read_o.address <= verdict_i.address;
        read_o.bytes <= errand.is_payload ? 9'(errand.header.bytes) : '0;
        done_q[fifo] <= done_q[fifo] + PAYLOAD_BYTES;
        previous_lane_q <= errand.lane;
        previous_fifo_q[errand.lane] <= fifo;
        if (errand.retires) begin
          finished[fifo] = 1'b1;
          engaged_q[fifo] <= 1'b0;
          loaded_q[errand.lane] <= loaded_q[errand.lane] & ~finished;
          lanes_q[errand.lane] <= loaded_q[errand.lane] != finished;
        end
        if (cause != CAUSE_NONE) begin
          report_o <= report_of(cause, group_of_injection_fifo(fifo), 8'(fifo),
                                32'(claim_o.offset) + claim_o.length);
        end
      end
    end

    if (read_done_i) begin
      if (oldest.is_descriptor) begin
        automatic fifo_mask_t loaded = lanes_q[oldest.lane] ? loaded_q[oldest.lane] & ~finished : '0;
        loaded[oldest.fifo] = 1'b1;
        header_q[oldest.fifo] <= reverse_bytes(read_data_i[0]);
        transfer_q[oldest.fifo] <= reverse_bytes(read_data_i[1]);
        done_q[oldest.fifo] <= '0;
        loaded_q[oldest.lane] <= loaded;
        if (!lanes_q[oldest.lane]) previous_fifo_q[oldest.lane] <= '0;
        lanes_q[oldest.lane] <= 1'b1;
      end
      if (oldest.retires) retired_o <= group_mask_t'(1) << group_of_injection_fifo(oldest.fifo);
    end

    if (reset_i) begin
      {read_valid_o, retired_o, lanes_q, previous_lane_q} <= '0;
      engaged_q <= '0;
      report_o  <= '0;
    end
  end
endmodule
