// Puts one frame at a time on the line. The payload is read from a memory that answers a tick late,
// which a UART always leaves time for.
module frame_sender
  import map_pkg::*;
  import cut_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    output logic          idle_o,
    input  logic          start_i,
    input  frame_header_t header_i,
    input  position_t     payload_bytes_i,

    output position_t position_o,
    input  byte_t     payload_byte_i,

    input  logic  ready_i,
    output logic  send_o,
    output byte_t byte_o
);
  typedef enum logic [2:0] {IDLE, OPENING, HEADER, PAYLOAD, CHECK, CLOSING} part_t;

  part_t part_q;
  frame_header_t header_q;
  position_t payload_bytes_q;
  logic [31:0] check_q;
  logic escaped_q, escapes;
  byte_t plain;

  always_comb begin
    unique case (part_q)
      HEADER:  plain = header_q.kind;
      PAYLOAD: plain = payload_byte_i;
      CHECK:   plain = ~check_q[7:0];
      default: plain = byte_t'(CUT_FLAG);
    endcase
  end

  assign idle_o = part_q == IDLE;
  assign send_o = !idle_o && ready_i;
  assign escapes = part_q != OPENING && part_q != CLOSING && !escaped_q &&
      (plain == byte_t'(CUT_FLAG) || plain == byte_t'(CUT_ESCAPE));
  assign byte_o = escapes ? byte_t'(CUT_ESCAPE) : escaped_q ? plain ^ ESCAPED_BIT : plain;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      {part_q, header_q, payload_bytes_q, check_q} <= {OPENING, header_i, payload_bytes_i, CHECK_SEED};
      starts_only_when_idle : assert (idle_o);
    end
    if (send_o) escaped_q <= escapes;
    if (send_o && !escapes) begin
      automatic position_t sent = position_o + 1'b1;
      automatic part_t part = part_q;
      unique case (part_q)
        OPENING: part = HEADER;
        HEADER:  if (sent == HEADER_BYTES) part = payload_bytes_q != '0 ? PAYLOAD : CHECK;
        PAYLOAD: if (sent == payload_bytes_q) part = CHECK;
        CHECK:   if (sent == CHECK_BYTES) part = CLOSING;
        default: part = IDLE;
      endcase
      part_q <= part;
      position_o <= part == part_q ? sent : '0;
      if (part_q == HEADER) header_q <= header_q << 8;
      if (part_q != OPENING) check_q <= part_q == CHECK ? check_q >> 8 : check_step(check_q, plain);
    end
    if (reset_i) {part_q, escaped_q} <= {IDLE, 1'b0};
  end
endmodule
