// Flow control. Each input tells the router before it how many slots it has freed and how many
// packets it has received so far. Totals are sent, not increments, so a later report makes good one
// that failed its check.
module token_ledger
  import map_pkg::*;
  import torus_pkg::*;
  import integrity_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input  port_mask_t      credit_valid_i,
    input  port_credits_t credit_i,
    output total_t [PORTS-1:0] acknowledged_o,
    output port_mask_t      unsure_o,   // the last credit failed its check
    output port_mask_t      damaged_o,  // for one tick
    input  port_mask_t      start_i,
    input  grant_t [PORTS-1:0] grant_i,
    output channel_totals_t [PORTS-1:0] tokens_o,

    input  queue_mask_t   freed_i,
    input  port_mask_t    answer_i,
    input  queue_totals_t heads_i,
    input  total_t [PORTS-1:0] received_i,
    output port_mask_t    credit_valid_o,
    output port_credits_t credit_o
);
  channel_totals_t freed_own[PORTS];

  always_ff @(posedge clk_i) begin
    damaged_o <= '0;
    if (reset_i) begin
      {acknowledged_o, unsure_o} <= '0;
      tokens_o <= {PORTS * CHANNELS{total_t'(SLOTS)}};
      for (int port = 0; port < PORTS; port++) freed_own[port] = '0;
    end else if ((credit_valid_i | start_i) != '0) begin
      for (int port = 0; port < PORTS; port++) begin
        if (credit_valid_i[port] || start_i[port]) begin
          automatic channel_totals_t tokens = tokens_o[port];
          automatic credit_t credit = credit_i[port];
          if (start_i[port]) tokens[grant_i[port].channel] -= 1'b1;
          if (credit_valid_i[port] && credit.check == credit_check(credit)) begin
            automatic channel_totals_t freed = credit.freed;
            for (int channel = 0; channel < CHANNELS; channel++) begin
              tokens[channel] += freed[channel] - freed_own[port][channel];
              no_token_from_nowhere : assert (tokens[channel] <= total_t'(SLOTS));
            end
            freed_own[port] = freed;
            acknowledged_o[port] <= credit.received;
            unsure_o[port] <= 1'b0;
          end else if (credit_valid_i[port]) begin
            {unsure_o[port], damaged_o[port]} <= '1;
          end
          tokens_o[port] <= tokens;
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    credit_valid_o <= '0;
    if ((freed_i[LINK_QUEUES-1:0] | LINK_QUEUES'(answer_i)) != '0 && !reset_i) begin
      for (int port = 0; port < PORTS; port++) begin
        if (freed_i[CHANNELS*port+:CHANNELS] != '0 || answer_i[port]) begin
          automatic credit_t credit = '0;
          credit.freed = heads_i[CHANNELS*port+:CHANNELS];
          credit.received = received_i[port];
          credit.check = credit_check(credit);
          credit_o[port] <= credit;
          credit_valid_o[port] <= 1'b1;
        end
      end
    end
  end
endmodule
