// A set of byte counters. Each guards a window of memory: a transfer must hold the window's key and
// lie within its bound. Changing the key turns away transfers that were meant for an earlier use.
module dma_counters
  import map_pkg::*;
  import torus_pkg::*;
  import dma_pkg::*;
#(
    parameter block_t BLOCK = BLOCK_INJECTION_COUNTER
) (
    input logic clk_i,
    input logic reset_i,

    input  logic        access_valid_i,
    input  access_t     access_i,
    output logic [31:0] read_data_o,

    input  logic     look_i,
    input  claim_t   claim_i,
    output verdict_t verdict_o,

    input logic       count_i,
    input counter_t   count_counter_i,
    input logic [7:0] count_bytes_i,

    output group_mask_t reached_zero_o  // for one tick
);
  typedef struct packed {
    bus_address_t bound;
    counter_base_t base_high;
    logic [31:0] base_low;
  } window_t;

  logic [ALL_COUNTERS-1:0] open_q, zero_q;
  window_t window_q[ALL_COUNTERS];
  logic [31:0] value_q[ALL_COUNTERS];

  always_comb begin
    automatic counter_t counter = claim_i.counter;
    verdict_o = '0;
    if (look_i) begin
      verdict_o.stale = !open_q[counter] || window_q[counter].base_high.key != claim_i.key;
      verdict_o.out_of_bounds = 49'(claim_i.offset) + 49'(claim_i.length) > 49'(window_q[counter].bound);
      verdict_o.address = {window_q[counter].base_high.high, window_q[counter].base_low} + claim_i.offset;
    end
  end

  always_ff @(posedge clk_i) begin
    reached_zero_o <= '0;

    if (count_i) begin
      automatic logic [31:0] left = value_q[count_counter_i] - 32'(count_bytes_i);
      value_q[count_counter_i] <= left;
      if (left == '0) begin
        zero_q[count_counter_i] <= 1'b1;
        reached_zero_o <= group_mask_t'(1) << group_of_counter(count_counter_i);
      end
    end

    if (access_valid_i) begin
      automatic counter_t counter = access_i.unit;
      read_data_o <= '0;
      if (access_i.block == BLOCK) begin
        if (!access_i.write) begin
          if (access_i.number == COUNTER_REGISTER_VALUE) read_data_o <= value_q[counter];
          if (access_i.number == COUNTER_REGISTER_ZEROES) read_data_o <= zero_q[{counter[7:5], 5'd0}+:32];
        end else begin
          automatic window_t window = window_q[counter];
          case (access_i.number)
            COUNTER_REGISTER_BASE_LOW:   window.base_low = access_i.data;
            COUNTER_REGISTER_BASE_HIGH:  window.base_high = access_i.data;
            COUNTER_REGISTER_BOUND_LOW:  window.bound[31:0] = access_i.data;
            COUNTER_REGISTER_BOUND_HIGH: window.bound[47:32] = access_i.data[15:0];
            COUNTER_REGISTER_VALUE, COUNTER_REGISTER_CLOSE: begin
              value_q[counter] <= access_i.data;
              open_q[counter]  <= access_i.number == COUNTER_REGISTER_VALUE;
              zero_q[counter]  <= 1'b0;
            end
            default: ;
          endcase
          window_q[counter] <= window;
        end
      end
    end

    if (reset_i) begin
      open_q <= '0;
      zero_q <= '0;
      reached_zero_o <= '0;
    end
  end
endmodule
