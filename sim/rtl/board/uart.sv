// Eight data bits, no parity and one stop bit. A byte with a bad stop bit is passed on like any
// other: the frame's check finds the damage.
module uart
  import cut_pkg::*;
#(
    parameter int CLOCKS_PER_BIT = 16
) (
    input logic clk_i,
    input logic reset_i,

    input  logic  rx_i,
    output logic  received_o,  // for one tick
    output byte_t received_byte_o,

    output logic  tx_o,
    output logic  ready_o,
    input  logic  send_i,
    input  byte_t send_byte_i,

    output logic idle_o
);
  typedef logic [$clog2(CLOCKS_PER_BIT)-1:0] wait_t;
  localparam wait_t WHOLE_BIT = wait_t'(CLOCKS_PER_BIT - 1);
  localparam wait_t HALF_BIT = wait_t'(CLOCKS_PER_BIT / 2 - 1);

  logic [1:0] rx_q;  // the pin belongs to no clock
  logic [3:0] rx_bits_q, tx_bits_q;
  wait_t rx_wait_q, tx_wait_q;
  byte_t tx_rest_q;

  assign ready_o = tx_bits_q == '0 && tx_wait_q == '0;
  assign idle_o  = ready_o && rx_q == '1 && rx_bits_q == '0 && !received_o;

  always_ff @(posedge clk_i) begin : receiver
    rx_q <= {rx_q[0], rx_i};
    received_o <= 1'b0;
    if (rx_bits_q == '0) begin
      if (!rx_q[1]) {rx_bits_q, rx_wait_q} <= {4'd10, HALF_BIT};
    end else if (rx_wait_q != '0) begin
      rx_wait_q <= rx_wait_q - 1'b1;
    end else begin
      rx_wait_q <= WHOLE_BIT;
      // A start bit that has gone by its middle was a glitch.
      rx_bits_q <= rx_bits_q == 4'd10 && rx_q[1] ? '0 : rx_bits_q - 1'b1;
      if (rx_bits_q == 4'd1) received_o <= 1'b1;
      else received_byte_o <= {rx_q[1], received_byte_o[7:1]};
    end
    if (reset_i) {rx_q, rx_bits_q, received_o} <= {2'b11, 5'd0};
  end

  always_ff @(posedge clk_i) begin : transmitter
    if (tx_wait_q != '0) begin
      tx_wait_q <= tx_wait_q - 1'b1;
    end else if (tx_bits_q != '0) begin
      {tx_rest_q, tx_o} <= {1'b1, tx_rest_q};
      {tx_bits_q, tx_wait_q} <= {tx_bits_q - 1'b1, WHOLE_BIT};
    end else if (send_i) begin
      {tx_rest_q, tx_o} <= {send_byte_i, 1'b0};
      {tx_bits_q, tx_wait_q} <= {4'd9, WHOLE_BIT};
    end
    if (reset_i) {tx_o, tx_bits_q, tx_wait_q} <= {1'b1, 4'd0, wait_t'(0)};
  end
endmodule
