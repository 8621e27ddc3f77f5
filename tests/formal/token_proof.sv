// The ledgers at the two ends of a link, where any credit may turn into any word that fails its
// check. A queue never overflows, and one sound credit brings back every token that others held.
module token_proof
  import map_pkg::*;
  import torus_pkg::*;
  import integrity_pkg::*;
#(
    parameter logic SHOW_GOAL = 0
) (
    input logic clk_i,
    input logic wants_send_i,
    input channel_t channel_i,
    input logic [CHANNELS-1:0] wants_free_i,
    input logic answer_i,
    input credit_t noise_i
);
  logic running_q = 1'b0;
  channel_totals_t tokens, heads_q, held_q;
  logic [CHANNELS-1:0] freed_q;
  logic start, credit_valid, unsure;
  credit_t credit, heard;

  assign start = running_q && wants_send_i && tokens[channel_i] != 0;
  assign heard = noise_i.check != credit_check(noise_i) ? noise_i : credit;

  token_ledger sender (
      .clk_i, .reset_i(!running_q), .credit_valid_i(credit_valid), .credit_i(heard),
      .start_i(start), .grant_i({queue_t'(0), channel_i}), .tokens_o(tokens), .unsure_o(unsure),
      .freed_i('0), .answer_i('0), .heads_i('0), .received_i('0),
      .acknowledged_o(), .damaged_o(), .credit_valid_o(), .credit_o()
  );

  token_ledger receiver (
      .clk_i, .reset_i(!running_q), .credit_valid_o(credit_valid), .credit_o(credit),
      .freed_i(queue_mask_t'(freed_q)), .answer_i, .heads_i(queue_totals_t'(heads_q)), .received_i('0),
      .credit_valid_i('0), .credit_i('0), .start_i('0), .grant_i('0),
      .tokens_o(), .acknowledged_o(), .unsure_o(), .damaged_o()
  );

  always_ff @(posedge clk_i) begin
    running_q <= 1'b1;
    for (int channel = 0; channel < CHANNELS; channel++) begin
      automatic logic frees = wants_free_i[channel] && held_q[channel] != 0;
      automatic logic settled = running_q && freed_q == '0 && !credit_valid && !unsure;
      automatic logic [5:0] accounted = 6'(tokens[channel]) + 6'(held_q[channel]);
      automatic total_t unheard = heads_q[channel] - sender.freed_own[0][channel];
      automatic total_t untold = heads_q[channel] - credit.freed[4*channel+:4];
      held_q[channel]  <= held_q[channel] + total_t'(start && channel_i == channel_t'(channel)) - total_t'(frees);
      heads_q[channel] <= heads_q[channel] + total_t'(frees);
      freed_q[channel] <= frees;

      never_overflows : assert (accounted <= 6'(SLOTS));
      never_leaks : assert (!settled || accounted == 6'(SLOTS));

      // These make the two above inductive.
      assert (running_q ? accounted + 6'(unheard) == 6'(SLOTS) : {tokens, held_q, heads_q, freed_q, credit_valid} == '0);
      if (credit_valid) assert (untold == total_t'(freed_q[channel]) && untold <= unheard);
      else if (running_q) assert (unsure ? unheard >= total_t'(freed_q[channel]) : unheard == total_t'(freed_q[channel]));
    end
    assert (!credit_valid || credit.check == credit_check(credit));
    if (SHOW_GOAL) damage_holds_every_token : assert (!(unsure && tokens[0] == 0 && held_q[0] == 0));
  end
endmodule
