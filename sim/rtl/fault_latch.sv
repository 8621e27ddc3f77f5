// Keeps the first fault until software clears it, and raises a machine check unless it is masked.
// A dead link overrides both, since no job can go on with one.
module fault_latch
  import map_pkg::*;
  import torus_pkg::*;
  import tree_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input  logic        access_valid_i,
    input  access_t     access_i,
    output logic [31:0] read_data_o,

    input  report_t    send_report_i,
    input  report_t    receive_report_i,
    input  report_t    tree_report_i,
    input  logic [PORTS+TREE_LINKS-1:0] dead_i,
    output logic       machine_check_o
);
  report_t first_q;
  logic masked_q;

  assign machine_check_o = masked_q ? first_q.what.cause == CAUSE_DEAD_LINK : first_q.what.cause != CAUSE_NONE;

  always_ff @(posedge clk_i) begin
    automatic logic vacant = first_q.what.cause == CAUSE_NONE;

    if (access_valid_i) begin
      read_data_o <= '0;
      if (access_i.block == BLOCK_NODE) begin
        if (!access_i.write) begin
          if (access_i.number == NODE_REGISTER_FAULT) read_data_o <= first_q.what;
          if (access_i.number == NODE_REGISTER_FAULT_DETAIL) read_data_o <= first_q.detail;
        end else if (access_i.number == NODE_REGISTER_FAULT) begin
          first_q <= '0;
          vacant = 1'b1;
        end else if (access_i.number == NODE_REGISTER_FAULT_MASK) begin
          masked_q <= access_i.data[0];
        end
      end
    end

    if (dead_i != '0) begin
      first_q <= report_of(CAUSE_DEAD_LINK, '0, 8'(first_set(64'(dead_i))), '0);
    end else if (vacant) begin
      if (send_report_i.what.cause != CAUSE_NONE) first_q <= send_report_i;
      else if (receive_report_i.what.cause != CAUSE_NONE) first_q <= receive_report_i;
      else if (tree_report_i.what.cause != CAUSE_NONE) first_q <= tree_report_i;
    end

    if (reset_i) begin
      first_q  <= '0;
      masked_q <= 1'b0;
    end
  end
endmodule
