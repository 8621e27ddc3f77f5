// One link of the tree, on which any beat may vanish or be damaged, and so may any side band. Each
// beat is accepted once, in order and unchanged.
module tree_retry_proof
  import tree_pkg::*;
#(
    parameter logic SHOW_GOAL = 0
) (
    input logic clk_i,
    input logic wants_send_i,
    input logic lose_i,
    input logic flip_i,
    input logic [1:0] spoil_band_i
);
  typedef logic [5:0] label_t;  // wider than a sequence number

  logic running_q = 1'b0;
  logic clear, send, valid, accept, retried, was_retried_q;
  logic [1:0] band_valid;
  sealed_band_t [1:0] band;
  sealed_beat_t sent_beat, beat;
  label_t sent_q, taken_q;

  assign send = running_q && wants_send_i && clear;
  assign beat = sent_beat ^ sealed_beat_t'(flip_i);

  tree_link sender (
      .clk_i, .reset_i(!running_q), .connected_i(1'b1), .rest_i('0),
      .launch_i(send), .clear_o(clear), .send_i(send), .beat_i(tree_beat_t'(sent_q)), .band_i('0),
      .beat_valid_o(valid), .sealed_beat_o(sent_beat), .beat_valid_i(1'b0), .sealed_beat_i('0),
      .band_valid_o(band_valid[0]), .sealed_band_o(band[0]),
      .band_valid_i(band_valid[1]), .sealed_band_i(band[1] ^ sealed_band_t'(spoil_band_i[1])),
      .retried_o(retried), .heard_o(), .accept_o(), .damaged_o(), .dead_o(), .idle_o()
  );

  tree_link receiver (
      .clk_i, .reset_i(!running_q), .connected_i(1'b1), .rest_i('0),
      .launch_i(1'b0), .send_i(1'b0), .beat_i('0), .band_i('0),
      .beat_valid_i(valid && !lose_i), .sealed_beat_i(beat), .accept_o(accept),
      .band_valid_o(band_valid[1]), .sealed_band_o(band[1]),
      .band_valid_i(band_valid[0]), .sealed_band_i(band[0] ^ sealed_band_t'(spoil_band_i[0])),
      .clear_o(), .beat_valid_o(), .sealed_beat_o(), .heard_o(), .retried_o(), .damaged_o(), .dead_o(), .idle_o()
  );

  always_ff @(posedge clk_i) begin
    running_q <= 1'b1;
    sent_q <= sent_q + label_t'(send);
    taken_q <= taken_q + label_t'(accept);
    was_retried_q <= was_retried_q || (retried && taken_q == 0);

    once_in_order_and_unchanged : assert (!accept || beat.beat.line == line_t'(taken_q));
    if (SHOW_GOAL) taken_after_a_retry : assert (!(was_retried_q && taken_q == 13));
  end
endmodule
