// The way up. Each tick one class sends a beat: one that is being spread, or the combination of a
// beat from every port of its route. Combining takes a tick more.
module tree_ascent
  import map_pkg::*;
  import torus_pkg::*;
  import tree_pkg::*;
  import alu_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    input class_mask_t members_i[TREE_PORTS],
    input class_mask_t waiting_i[TREE_PORTS],
    input class_mask_t spreading_i[TREE_PORTS],

    output class_t          class_o,
    input  command_t        command_i[TREE_PORTS],
    input  line_t           line_i[TREE_PORTS],
    output tree_port_mask_t pop_o,

    input  class_mask_t may_send_i,
    output token_total_t [CLASSES-1:0] sent_o,
    output logic        valid_o,
    output tree_beat_t  beat_o,

    output logic mismatch_o,  // for one tick: the members of `beat_o`'s class asked for different things
    output logic idle_o
);
  progress_t progress_q[CLASSES];
  class_t previous_q;
  logic staged_q, staged_mismatch_q;
  tree_beat_t stage_q;
  class_mask_t spreading, ready;

  assign idle_o = ready == '0 && !staged_q && !valid_o;

  always_comb begin
    automatic class_mask_t begun = '0, lacking = '0;
    spreading = '0;
    for (int port = 0; port < TREE_PORTS; port++) begin
      spreading |= spreading_i[port];
      begun |= waiting_i[port] & members_i[port];
      lacking |= ~waiting_i[port] & members_i[port];
    end
    ready = may_send_i & (spreading | (begun & ~lacking));
    class_o = class_t'(next_in_turn(64'(ready), 6'(previous_q)));

    pop_o = '0;
    if (ready != '0) begin
      for (int port = 0; port < TREE_PORTS; port++) begin
        pop_o[port] = spreading[class_o] ? spreading_i[port][class_o] : members_i[port][class_o];
      end
      if (spreading[class_o]) pop_o &= -pop_o;
    end
  end

  always_ff @(posedge clk_i) begin
    staged_q <= 1'b0;
    valid_o <= staged_q;
    mismatch_o <= staged_q && staged_mismatch_q;
    if (staged_q) beat_o <= stage_q;

    if (pop_o != '0) begin
      automatic logic [2:0] first = 3'(first_set(64'(pop_o)));
      automatic command_t command = command_i[first];
      automatic line_t line = line_i[first];
      automatic logic mismatch = 1'b0;

      if ((pop_o & (pop_o - 1'b1)) != '0) begin
        automatic progress_t progress = command.starts_packet ? '0 : progress_q[class_o];
        for (int word = 0; word < LINE_WORDS; word++) begin
          automatic logic [TREE_PORTS-1:0][31:0] words;
          automatic step_t step;
          for (int port = 0; port < TREE_PORTS; port++) words[port] = line_i[port][word];
          step = combine_word(command, progress, pop_o, words);
          progress = step.progress;
          line[word] = step.word;
        end
        progress_q[class_o] <= progress;
        for (int port = 0; port < TREE_PORTS; port++) mismatch |= pop_o[port] && command_i[port] != command;
      end

      if (command.op == TREE_OP_SPREAD && !staged_q) begin
        valid_o <= 1'b1;
        beat_o  <= {18'd0, class_o, command, line};
      end else begin
        staged_q <= 1'b1;
        stage_q <= {18'd0, class_o, command, line};
        staged_mismatch_q <= mismatch;
      end
      previous_q <= class_o;
      sent_o[class_o] <= sent_o[class_o] + 1'b1;
    end

    if (reset_i) begin
      {staged_q, valid_o, mismatch_o, previous_q} <= '0;
      sent_o <= '0;
    end
  end
endmodule
