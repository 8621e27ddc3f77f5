// A window of messages, a byte at a time, in the shape of one block RAM.
module message_ring
  import map_pkg::*;
  import cut_pkg::*;
(
    input logic clk_i,

    input number_t   write_number_i,
    input logic      write_i,
    input position_t write_position_i,
    input byte_t     write_byte_i,
    input logic      finish_i,
    input position_t finish_bytes_i,

    input  number_t   read_number_i,
    input  position_t read_position_i,
    output byte_t     read_byte_o,  // a tick later
    input  number_t   measure_number_i,
    output position_t measure_bytes_o
);
  typedef logic [$clog2(CUT_WINDOW)-1:0] place_t;

  byte_t bytes_q[CUT_WINDOW << $bits(position_t)];
  position_t sizes_q[CUT_WINDOW];

  assign measure_bytes_o = sizes_q[place_t'(measure_number_i)];

  always_ff @(posedge clk_i) begin
    if (write_i) bytes_q[{place_t'(write_number_i), write_position_i}] <= write_byte_i;
    if (finish_i) sizes_q[place_t'(write_number_i)] <= finish_bytes_i;
    read_byte_o <= bytes_q[{place_t'(read_number_i), read_position_i}];
  end
endmodule
