// Offers the DMA engine one whole packet at a time, straight from its queue. A queue whose packet
// finds no room is set aside, so that it never holds up another queue or the other class.
module delivery_port
  import map_pkg::*;
  import torus_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input queue_mask_t   deliver_i,
    input queue_mask_t   backlog_i,
    input queue_mask_t   filling_i,
    input queue_totals_t heads_i,

    output logic  pick_o,  // the packet in that slot will be on offer after this edge
    output slot_t pick_slot_o,
    output logic  offer_o,
    output slot_t offer_slot_o,
    input  logic  accept_i,
    input  logic  refuse_i,
    input  logic  room_made_i,

    output queue_mask_t delivered_o,  // for one tick
    output logic        set_aside_o,
    output logic        ready_o  // some packet could be offered
);
  queue_mask_t offered_q, set_aside_q;
  queue_t previous_q, previous, picked;

  assign set_aside_o = set_aside_q != '0;

  always_comb begin
    pick_o = 1'b0;
    if (ready_o) pick_o = !offer_o || accept_i || refuse_i;
  end

  // The turn passes only when a packet is taken, so a full FIFO is shared out fairly.
  assign previous = offer_o && !refuse_i ? offer_slot_o.queue : previous_q;

  always_comb begin
    automatic queue_mask_t ready = '0;
    {ready_o, picked, pick_slot_o} = '0;
    // A packet with another behind it is whole, even though its queue is still filling.
    if (deliver_i != '0) ready = deliver_i & (backlog_i | ~filling_i) & ~(offered_q | delivered_o | set_aside_q);
    if (ready != '0) begin
      ready_o = 1'b1;
      picked = next_in_turn(ready, previous);
      pick_slot_o = slot_at(picked, heads_i[picked]);
    end
  end

  always_ff @(posedge clk_i) begin
    if (reset_i) begin
      {offer_o, offer_slot_o, previous_q} <= '0;
      {offered_q, set_aside_q, delivered_o} <= '0;
    end else begin
      delivered_o <= accept_i ? offered_q : '0;
      if (room_made_i) set_aside_q <= '0;
      else if (refuse_i) set_aside_q <= set_aside_q | offered_q;

      if (!offer_o || accept_i || refuse_i) begin
        previous_q <= previous;
        offer_o <= pick_o;
        offered_q <= queue_mask_t'(pick_o) << picked;
        if (pick_o) offer_slot_o <= pick_slot_o;
        one_answer_to_an_offer : assert (2'(accept_i) + 2'(refuse_i) == 2'(offer_o));
      end
    end
  end
endmodule
