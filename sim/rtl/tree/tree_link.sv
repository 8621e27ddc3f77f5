// One end of a tree link. It seals what leaves, checks what comes, and holds both to the rate of the
// link. A beat is kept until the side band acknowledges it, and sent again when that is overdue. A
// side band that fails its check is asked for again, until one passes.
module tree_link
  import tree_pkg::*;
  import integrity_pkg::*;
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
    output logic       accept_o,  // the beat on `sealed_beat_i` is sound, and the next in order

    output logic         beat_valid_o,
    output sealed_beat_t sealed_beat_o,
    input  logic         beat_valid_i,
    input  sealed_beat_t sealed_beat_i,
    output logic         band_valid_o,
    output sealed_band_t sealed_band_o,
    input  logic         band_valid_i,
    input  sealed_band_t sealed_band_i,

    output logic retried_o,  // for one tick
    output logic damaged_o,  // for one tick
    output logic dead_o,
    output logic idle_o
);
  localparam int COPIES = 16;
  localparam beat_total_t MOST_TO_LAUNCH = 12;  // the rest is for those on their way

  tree_beat_t copies_q[COPIES];
  beat_total_t queued_q, next_q, acknowledged_q, received_q;
  logic [7:0] resting_q, waited_q;
  logic [9:0] unanswered_q;
  patience_t silence_q;
  side_band_t told_q, band;
  logic asks_q, owes_q, has_news, behind, sound, sends;

  function automatic sealed_beat_t seal(tree_beat_t beat, beat_total_t serial);
    tree_beat_t numbered = beat;
    numbered.serial = serial;
    return {beat_check(numbered), numbered};
  endfunction

  always_comb begin
    band = band_i;
    band.received = received_q;
    band.asks_again = asks_q;
  end

  assign sends = connected_i && send_i;
  assign behind = next_q != queued_q;
  assign clear_o = resting_q == '0 && !behind && queued_q - acknowledged_q < MOST_TO_LAUNCH;
  assign has_news = connected_i && (band != told_q || owes_q);
  assign band_valid_o = has_news && waited_q == rest_i;
  assign beat_valid_o = behind ? resting_q == '0 : sends;
  assign idle_o = resting_q == '0 && queued_q == acknowledged_q && !has_news && waited_q == '0 &&
      !asks_q && !damaged_o && !retried_o;

  always_comb begin
    sealed_beat_o = '0;
    sealed_band_o = '0;
    if (beat_valid_o) sealed_beat_o = seal(behind ? copies_q[4'(next_q)] : beat_i, next_q);
    if (band_valid_o) sealed_band_o = {band_check(band), band};
  end

  always_comb begin
    {sound, accept_o} = '0;
    if (beat_valid_i) begin
      sound = sealed_beat_i.check == beat_check(sealed_beat_i.beat);
      accept_o = sound && sealed_beat_i.beat.serial == received_q;
    end
  end

  always_ff @(posedge clk_i) begin
    automatic beat_total_t next = next_q + beat_total_t'(beat_valid_o);
    automatic beat_total_t news = '0;
    automatic logic waits;

    if (launch_i || (behind && beat_valid_o)) resting_q <= rest_i;
    else if (resting_q != '0) resting_q <= resting_q - 1'b1;

    if (sends) begin
      copies_q[4'(queued_q)] <= beat_i;
      queued_q <= queued_q + 1'b1;
      has_room_for_a_copy : assert (queued_q - acknowledged_q < beat_total_t'(COPIES));
    end
    if (accept_o) received_q <= received_q + 1'b1;

    waited_q <= has_news && !band_valid_o ? waited_q + 1'b1 : '0;
    if (band_valid_o) {told_q, owes_q} <= {band, 1'b0};

    damaged_o <= beat_valid_i && !sound;
    if (band_valid_i) begin
      if (sealed_band_i.check == band_check(sealed_band_i.band)) begin
        heard_o <= sealed_band_i.band;
        asks_q  <= 1'b0;
        if (sealed_band_i.band.asks_again) owes_q <= 1'b1;
        news = sealed_band_i.band.received - acknowledged_q;
        if (news > next - acknowledged_q) next = sealed_band_i.band.received;
        acknowledged_q <= sealed_band_i.band.received;
      end else begin
        {asks_q, owes_q, damaged_o} <= '1;
      end
    end

    // The answer takes two ticks and one rest.
    waits = news == '0 && next_q != acknowledged_q;
    unanswered_q <= waits ? unanswered_q + 1'b1 : '0;
    retried_o <= 1'b0;
    if (waits && unanswered_q == 10'(rest_i) + 10'd4) begin
      next = acknowledged_q;
      unanswered_q <= '0;
      retried_o <= 1'b1;
    end
    next_q <= next;

    silence_q <= news == '0 && (queued_q != acknowledged_q || asks_q) ? silence_q + 1'b1 : '0;
    if (silence_q == '1) dead_o <= 1'b1;

    if (reset_i) begin
      {queued_q, next_q, acknowledged_q, received_q, resting_q, waited_q, unanswered_q, silence_q} <= '0;
      {asks_q, owes_q, retried_o, damaged_o, dead_o} <= '0;
      told_q  <= '0;
      heard_o <= '0;
    end
  end
endmodule
