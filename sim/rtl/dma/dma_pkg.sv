// Types that the parts of the DMA engine share.
package dma_pkg;
  import map_pkg::*;
  import torus_pkg::*;

  localparam int ALL_INJECTION_FIFOS = GROUPS * INJECTION_FIFOS;
  localparam int ALL_RECEPTION_FIFOS = GROUPS * RECEPTION_FIFOS;
  localparam int ALL_COUNTERS = GROUPS * COUNTERS;

  typedef logic [6:0] fifo_t;
  typedef logic [ALL_INJECTION_FIFOS-1:0] fifo_mask_t;
  typedef logic [7:0] counter_t;
  typedef logic [1:0] group_t;
  typedef logic [GROUPS-1:0] group_mask_t;
  typedef logic [15:0] ring_index_t;

  // A ring as its producer in hardware sees it. A ring that is not in use has no capacity.
  typedef struct packed {
    lane_t lane;
    ring_index_t capacity;
    ring_index_t room;
    bus_address_t address;  // of the next free slot
  } vacancy_t;

  // One range of bytes that a transfer wants of a counter's window.
  typedef struct packed {
    counter_t counter;
    logic [15:0] key;
    logic [31:0] length;
    bus_address_t offset;
  } claim_t;

  typedef struct packed {
    logic stale;
    logic out_of_bounds;
    bus_address_t address;
  } verdict_t;

  // Bursts are byte-addressed, and their data starts at byte 0 of beat 0.
  typedef struct packed {
    group_t group;  // on whose behalf, for the memory's own error reports
    logic [8:0] bytes;
    bus_address_t address;
  } burst_t;

  function automatic group_t group_of_injection_fifo(fifo_t fifo);
    return group_t'(fifo / fifo_t'(INJECTION_FIFOS));
  endfunction

  function automatic group_t group_of_reception_fifo(fifo_t fifo);
    return group_t'(fifo / fifo_t'(RECEPTION_FIFOS));
  endfunction

  function automatic group_t group_of_counter(counter_t counter);
    return group_t'(counter / counter_t'(COUNTERS));
  endfunction

  function automatic fifo_t first_fifo(fifo_mask_t mask);
    return mask[63:0] != '0 ? {1'b0, first_set(mask[63:0])} : {1'b1, first_set(mask[127:64])};
  endfunction

  function automatic fifo_t next_fifo_in_turn(fifo_mask_t mask, fifo_t previous);
    logic [63:0] above = ~64'd1 << previous[5:0];
    fifo_mask_t later = mask & (previous[6] ? {above, 64'd0} : {~64'd0, above});
    return first_fifo(later != '0 ? later : mask);
  endfunction
endpackage
