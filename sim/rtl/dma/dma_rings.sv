// The registers of a set of FIFOs, which are rings in main memory. Four totals chase each other
// round a ring: claimed (a write is on its way), tail (it has landed), fetched (a read is on its
// way) and head (the slot is free again). Software plays one end of most rings.
module dma_rings
  import map_pkg::*;
  import torus_pkg::*;
  import dma_pkg::*;
#(
    parameter block_t BLOCK = BLOCK_INJECTION_FIFO,
    parameter int COUNT = ALL_INJECTION_FIFOS,
    parameter int SLOT_BYTES = DESCRIPTOR_BYTES
) (
    input logic clk_i,
    input logic reset_i,

    input  logic        access_valid_i,
    input  access_t     access_i,
    output logic [31:0] read_data_o,

    input  logic       produce_look_i,
    input  fifo_t      produce_ring_i,
    output vacancy_t   vacancy_o,
    input  logic       claim_i,
    input  logic       publish_i,
    input  fifo_t      publish_ring_i,

    output logic [COUNT-1:0] unread_o,
    input  logic             consume_look_i,
    input  fifo_t            consume_ring_i,
    output bus_address_t     unread_address_o,
    output lane_t            unread_lane_o,
    input  logic             fetch_i,
    input  logic             retire_i,
    input  fifo_t            retire_ring_i,

    output logic room_made_o  // for one tick: some ring has more room than before
);
  typedef logic [$clog2(COUNT)-1:0] ring_t;

  typedef struct packed {
    lane_t lane;
    logic [3:0] log2_slots;
    bus_address_t base;
  } layout_t;

  typedef struct packed {ring_index_t claimed, tail, fetched, head;} totals_t;

  logic [COUNT-1:0] enabled_q;
  layout_t layout_q[COUNT];
  totals_t totals_q[COUNT];

  function automatic ring_index_t capacity_of(ring_t ring);
    return ring_index_t'(1) << layout_q[ring].log2_slots;
  endfunction

  function automatic bus_address_t address_of(ring_t ring, ring_index_t total);
    ring_index_t slot = total & (capacity_of(ring) - 1'b1);
    return layout_q[ring].base + bus_address_t'(slot) * bus_address_t'(SLOT_BYTES);
  endfunction

  always_comb begin
    automatic ring_t ring = ring_t'(produce_ring_i);
    vacancy_o = '0;
    if (produce_look_i) begin
      if (enabled_q[ring]) begin
        vacancy_o.lane = layout_q[ring].lane;
        vacancy_o.capacity = capacity_of(ring);
        vacancy_o.room = capacity_of(ring) - (totals_q[ring].claimed - totals_q[ring].head);
        vacancy_o.address = address_of(ring, totals_q[ring].claimed);
      end
    end
  end

  always_comb begin
    unread_address_o = '0;
    unread_lane_o = '0;
    if (consume_look_i) begin
      unread_address_o = address_of(ring_t'(consume_ring_i), totals_q[ring_t'(consume_ring_i)].fetched);
      unread_lane_o = layout_q[ring_t'(consume_ring_i)].lane;
    end
  end

  always_ff @(posedge clk_i) begin
    room_made_o <= retire_i;

    if (fetch_i) begin
      automatic ring_t ring = ring_t'(consume_ring_i);
      totals_q[ring].fetched <= totals_q[ring].fetched + 1'b1;
      unread_o[ring] <= totals_q[ring].fetched + 1'b1 != totals_q[ring].tail;
      fetches_what_is_there : assert (totals_q[ring].fetched != totals_q[ring].tail);
    end
    if (retire_i) totals_q[ring_t'(retire_ring_i)].head <= totals_q[ring_t'(retire_ring_i)].head + 1'b1;
    if (claim_i) begin
      totals_q[ring_t'(produce_ring_i)].claimed <= totals_q[ring_t'(produce_ring_i)].claimed + 1'b1;
      never_overwrites : assert (vacancy_o.room != '0);
    end
    if (publish_i) begin
      totals_q[ring_t'(publish_ring_i)].tail <= totals_q[ring_t'(publish_ring_i)].tail + 1'b1;
      unread_o[ring_t'(publish_ring_i)] <= 1'b1;
    end

    if (access_valid_i) begin
      automatic ring_t ring = ring_t'(access_i.unit);
      automatic ring_index_t total = ring_index_t'(access_i.data);
      automatic fifo_control_t control = access_i.data;
      read_data_o <= '0;
      if (access_i.block == BLOCK && access_i.unit < 8'(COUNT)) begin
        if (!access_i.write) begin
          if (access_i.number == FIFO_REGISTER_HEAD) read_data_o <= 32'(totals_q[ring].head);
          if (access_i.number == FIFO_REGISTER_TAIL) read_data_o <= 32'(totals_q[ring].tail);
        end else begin
          automatic layout_t layout = layout_q[ring];
          case (access_i.number)
            FIFO_REGISTER_BASE_LOW:  layout.base[31:0] = access_i.data;
            FIFO_REGISTER_BASE_HIGH: layout.base[47:32] = access_i.data[15:0];
            FIFO_REGISTER_CONTROL: begin
              {layout.lane, layout.log2_slots} = {control.lane, control.log2_slots};
              totals_q[ring] <= {4{control.start}};
              enabled_q[ring] <= control.enable;
              unread_o[ring] <= 1'b0;
              room_made_o <= 1'b1;
            end
            FIFO_REGISTER_HEAD: begin
              totals_q[ring].head <= total;
              room_made_o  <= 1'b1;
            end
            FIFO_REGISTER_TAIL: begin
              totals_q[ring].tail <= total;
              if (enabled_q[ring] && total != totals_q[ring].tail) unread_o[ring] <= 1'b1;
            end
            default: ;
          endcase
          layout_q[ring] <= layout;
        end
      end
    end

    if (reset_i) begin
      enabled_q <= '0;
      unread_o <= '0;
      room_made_o <= 1'b0;
    end
  end
endmodule
