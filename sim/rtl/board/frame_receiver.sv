// Finds frames in any stream of bytes. It passes the payload on as it comes, and gives its verdict
// at the closing flag.
module frame_receiver
  import map_pkg::*;
  import cut_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input logic  valid_i,
    input byte_t byte_i,

    // The check follows the payload here.
    output logic      store_o,
    output position_t position_o,
    output byte_t     byte_o,

    output logic          whole_o,
    output logic          damaged_o,
    output frame_header_t header_o,
    output position_t     payload_bytes_o
);
  position_t size_q;  // it stops one past the longest
  logic [31:0] check_q;
  logic escaped_q, closes, escapes, takes;

  assign closes = valid_i && byte_i == byte_t'(CUT_FLAG);
  assign escapes = valid_i && byte_i == byte_t'(CUT_ESCAPE) && !escaped_q;
  assign takes = valid_i && !closes && !escapes && size_q <= LONGEST_FRAME;

  assign byte_o = escaped_q ? byte_i ^ ESCAPED_BIT : byte_i;
  assign store_o = takes && size_q >= HEADER_BYTES;
  assign position_o = size_q - HEADER_BYTES;
  assign payload_bytes_o = position_o - CHECK_BYTES;
  assign whole_o = closes && !escaped_q && check_q == CHECK_RESIDUE &&
      size_q >= HEADER_BYTES + CHECK_BYTES && size_q <= LONGEST_FRAME;
  assign damaged_o = closes && !whole_o && (size_q != '0 || escaped_q);

  always_ff @(posedge clk_i) begin
    if (valid_i) escaped_q <= escapes;
    if (takes) begin
      size_q  <= size_q + 1'b1;
      check_q <= check_step(check_q, byte_o);
      if (!store_o) header_o <= {header_o[15:0], byte_o};
    end
    if (reset_i || closes) {size_q, escaped_q, check_q} <= {position_t'(0), 1'b0, CHECK_SEED};
  end
endmodule
