// Counts what each link has carried and suffered, for firmware to read. The counts wrap.
module link_counters
  import map_pkg::*;
  import torus_pkg::*;
  import tree_pkg::*;
(
    input logic clk_i,
    input logic dma_clk_i,  // runs for an access, a retry or damage
    input logic reset_i,

    input  logic        access_valid_i,
    input  access_t     access_i,
    output logic [31:0] read_data_o,

    // The torus's links, and then the tree's.
    input port_mask_t started_i,
    input logic [PORTS+TREE_LINKS-1:0] retried_i,
    input logic [PORTS+TREE_LINKS-1:0] damaged_i
);
  localparam int LINKS = PORTS + TREE_LINKS;

  logic [PORTS-1:0][31:0] packets_q;
  logic [LINKS-1:0][31:0] retries_q, damage_q;

  always_ff @(posedge clk_i) begin
    if (started_i != '0 || reset_i) begin
      for (int port = 0; port < PORTS; port++) packets_q[port] <= reset_i ? '0 : packets_q[port] + 32'(started_i[port]);
    end
  end

  always_ff @(posedge dma_clk_i) begin
    if (access_valid_i) begin
      read_data_o <= '0;
      if (access_i.block == BLOCK_NODE && access_i.unit < 8'(LINKS)) begin
        if (access_i.number == NODE_REGISTER_RETRIES) read_data_o <= retries_q[4'(access_i.unit)];
        if (access_i.number == NODE_REGISTER_DAMAGE) read_data_o <= damage_q[4'(access_i.unit)];
        if (access_i.number == NODE_REGISTER_PACKETS && access_i.unit < 8'(PORTS)) begin
          read_data_o <= packets_q[3'(access_i.unit)];
        end
      end
    end

    if (reset_i) begin
      retries_q <= '0;
      damage_q  <= '0;
    end else if ((retried_i | damaged_i) != '0) begin
      for (int link = 0; link < LINKS; link++) begin
        retries_q[link] <= retries_q[link] + 32'(retried_i[link]);
        damage_q[link]  <= damage_q[link] + 32'(damaged_i[link]);
      end
    end
  end
endmodule
