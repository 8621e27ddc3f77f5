// One end of a tree link. It seals what leaves, keeps the last good side band that came, and holds
// both to the rate of the link.
module tree_link
  import tree_pkg::*;
(
    input logic       clk_i,
    input logic       reset_i,
    input logic       connected_i,
    input logic [7:0] rest_i,

    input  logic       launch_i,  // a beat is on its way to `send_i`; only when `clear_o`
    output logic       clear_o,
    input  logic       send_i,
    input  tree_beat_t beat_i,
    input  side_band_t band_i,
    output side_band_t heard_o,

    output logic         beat_valid_o,
    output sealed_beat_t sealed_beat_o,
    output logic         band_valid_o,
    output sealed_band_t sealed_band_o,
    input  logic         band_valid_i,
    input  sealed_band_t sealed_band_i,

    output logic damaged_o,  // for one tick
    output logic idle_o
);
  logic [7:0] resting_q, waited_q;
  side_band_t told_q;
  logic has_news;

  assign clear_o = resting_q == '0;
  assign has_news = connected_i && band_i != told_q;
  assign band_valid_o = has_news && waited_q == rest_i;
  assign beat_valid_o = connected_i && send_i;
  assign idle_o = clear_o && !has_news && waited_q == '0 && !damaged_o;

  always_comb begin
    sealed_beat_o = '0;
    sealed_band_o = '0;
    if (beat_valid_o) sealed_beat_o = {beat_check(beat_i), beat_i};
    if (band_valid_o) sealed_band_o = {band_check(band_i), band_i};
  end

  always_ff @(posedge clk_i) begin
    if (launch_i) resting_q <= rest_i;
    else if (!clear_o) resting_q <= resting_q - 1'b1;

    waited_q <= has_news && !band_valid_o ? waited_q + 1'b1 : '0;
    if (band_valid_o) told_q <= band_i;

    damaged_o <= 1'b0;
    if (band_valid_i) begin
      if (sealed_band_i.check == band_check(sealed_band_i.band)) heard_o <= sealed_band_i.band;
      else damaged_o <= 1'b1;
    end

    if (reset_i) begin
      {resting_q, waited_q, damaged_o} <= '0;
      told_q  <= '0;
      heard_o <= '0;
    end
  end
endmodule
