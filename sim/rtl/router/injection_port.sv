// The way into the router. The DMA engine reserves a slot before it asks memory for a payload, so
// the answer never has to wait. The test pins inject bare headers while the DMA engine is unused.
module injection_port
  import map_pkg::*;
  import torus_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input logic    reserve_i,
    input lane_t   reserve_lane_i,
    input logic    fill_i,
    input lane_t   fill_lane_i,
    input header_t fill_header_i,

    input logic    test_valid_i,
    input lane_t   test_lane_i,
    input header_t test_header_i,

    input  lane_mask_t freed_i,
    output lane_mask_t room_o,

    output logic    inject_o,
    output lane_t   inject_lane_o,
    output header_t inject_header_o,
    output logic    idle_o
);
  // Bit n of level k: more than k slots of lane n are taken. All lanes then count at once.
  lane_mask_t [SLOTS-1:0] levels_q;
  logic test_valid_q;
  lane_t test_lane_q;
  header_t test_header_q;

  assign room_o = ~levels_q[SLOTS-1];
  assign inject_o = test_valid_q || fill_i;
  assign inject_lane_o = test_valid_q ? test_lane_q : fill_lane_i;
  assign inject_header_o = test_valid_q ? test_header_q : fill_header_i;
  assign idle_o = !test_valid_q;

  always_ff @(posedge clk_i) begin
    test_valid_q <= test_valid_i && !reset_i;
    if (test_valid_i) begin
      test_lane_q   <= test_lane_i;
      test_header_q <= test_header_i;
    end

    if (reset_i) begin
      levels_q <= '0;
    end else if (reserve_i || test_valid_i || freed_i != '0) begin
      automatic lane_mask_t taken = lane_mask_t'(reserve_i) << reserve_lane_i |
          lane_mask_t'(test_valid_i) << test_lane_i;
      automatic lane_mask_t [SLOTS-1:0] up = {SLOTS{taken & ~freed_i}};
      automatic lane_mask_t [SLOTS-1:0] down = {SLOTS{freed_i & ~taken}};
      levels_q <= levels_q & ~down | {levels_q[SLOTS-2:0], {LANES{1'b1}}} & up | levels_q >> LANES & down;

      lane_has_room : assert ((taken & ~room_o) == '0);
      one_source_at_a_time : assert (!(reserve_i && test_valid_i));
    end
  end
endmodule
