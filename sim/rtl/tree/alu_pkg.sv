// The tree's ALU. It works along a beat a word at a time, so an operand may be any number of words
// and may span beats. Every operation is exact, so the shape of the tree cannot change a result.
package alu_pkg;
  import map_pkg::*;
  import tree_pkg::*;

  // How far an operand has got.
  typedef struct packed {
    logic [5:0] word;
    logic [2:0] carry;
    tree_port_mask_t beaten;  // inputs that are already less than the maximum
  } progress_t;

  typedef struct packed {
    progress_t progress;
    logic [31:0] word;
  } step_t;

  function automatic step_t combine_word(command_t command, progress_t progress, tree_port_mask_t inputs,
                                         logic [TREE_PORTS-1:0][31:0] words);
    logic [34:0] sum = 35'(progress.carry);
    logic [31:0] result = command.op == TREE_OP_BIT_AND ? '1 : '0;
    step_t step;

    for (int port = 0; port < TREE_PORTS; port++) begin
      if (inputs[port]) begin
        sum += 35'(words[port]);
        case (command.op)
          TREE_OP_BIT_AND: result &= words[port];
          TREE_OP_BIT_XOR: result ^= words[port];
          TREE_OP_MAX: if (!progress.beaten[port] && words[port] > result) result = words[port];
          default: result |= words[port];
        endcase
      end
    end

    step.word = command.op == TREE_OP_ADD ? sum[31:0] : result;
    step.progress = '0;
    if (progress.word != command.last_word) begin
      step.progress = {progress.word + 1'b1, sum[34:32], progress.beaten};
      for (int port = 0; port < TREE_PORTS; port++) begin
        if (words[port] != result) step.progress.beaten[port] = 1'b1;
      end
    end
    return step;
  endfunction
endpackage
