// What one core has of the tree: a header for the lines that it writes, and a reception FIFO for
// each channel. It drops the results of the core's silent packets.
module core_port
  import map_pkg::*;
  import torus_pkg::*;
  import tree_pkg::*;
(
    input logic clk_i,
    input logic reset_i,

    // Accesses by this core, for the class `class_i`.
    input  class_t       class_i,
    input  logic         set_header_i,
    input  tree_header_t header_i,
    input  logic         write_i,
    output command_t     command_o,
    input  logic         read_i,
    output line_t        line_o,  // for the tick after `read_i`

    output class_t      first_class_o[TREE_CHANNELS],
    output line_total_t run_o[TREE_CHANNELS],  // lines of that class at the front of the FIFO

    output class_mask_t accepts_o,
    output class_mask_t owed_o,  // classes in which a silent packet has yet to come back
    input  logic        deliver_i,
    input  tree_beat_t  beat_i,
    output logic        landed_o  // for one tick
);
  tree_header_t header_q;
  logic [2:0] written_q;
  logic [9:0] owed_q[CLASSES];  // meaningful only for the classes in `owed_o`
  line_t lines_q[TREE_CHANNELS*FIFO_LINES];
  class_t shared_classes_q[FIFO_LINES];
  class_t last_class_q;
  logic [FIFO_LINES-1:0] starts_run_q;  // of the shared channel's slots
  line_total_t [TREE_CHANNELS-1:0] head_q, tail_q;
  line_total_t shared_lines;
  logic [FIFO_LINES-1:0] later_runs;

  assign command_o = {header_q.op, header_q.last_word, written_q == '0};
  assign shared_lines = tail_q[1] - head_q[1];
  assign accepts_o = owed_o | {{CLASSES - 1{shared_lines != 7'(FIFO_LINES)}}, run_o[0] != 7'(FIFO_LINES)};

  assign later_runs = (starts_run_q >> head_q[1][5:0] | starts_run_q << 6'(-head_q[1][5:0])) & ~64'd1;
  assign first_class_o[0] = '0;
  assign first_class_o[1] = shared_classes_q[head_q[1][5:0]];
  assign run_o[0] = tail_q[0] - head_q[0];
  assign run_o[1] = later_runs != '0 ? 7'(first_set(later_runs)) : shared_lines;

  always_ff @(posedge clk_i) begin
    automatic logic owes = write_i && header_q.silent;
    automatic logic drops = deliver_i && owed_o[beat_i.class_id];

    if (set_header_i) {header_q, written_q} <= {header_i, 3'd0};
    if (write_i) written_q <= written_q == header_q.last_line ? '0 : written_q + 1'b1;

    if (!(owes && drops && class_i == beat_i.class_id)) begin
      if (owes) begin
        owed_q[class_i] <= owed_o[class_i] ? owed_q[class_i] + 1'b1 : 10'd1;
        owed_o[class_i] <= 1'b1;
      end
      if (drops) begin
        owed_q[beat_i.class_id] <= owed_q[beat_i.class_id] - 1'b1;
        owed_o[beat_i.class_id] <= owed_q[beat_i.class_id] != 1;
      end
    end

    if (read_i) begin
      automatic logic channel = channel_of(class_i);
      line_o <= lines_q[{channel, head_q[channel][5:0]}];
      head_q[channel] <= head_q[channel] + 1'b1;
      if (channel) starts_run_q[head_q[1][5:0]] <= 1'b0;
    end

    landed_o <= deliver_i && !drops;
    if (deliver_i && !drops) begin
      automatic logic channel = channel_of(beat_i.class_id);
      lines_q[{channel, tail_q[channel][5:0]}] <= beat_i.line;
      tail_q[channel] <= tail_q[channel] + 1'b1;
      if (channel) begin
        shared_classes_q[tail_q[1][5:0]] <= beat_i.class_id;
        starts_run_q[tail_q[1][5:0]] <= beat_i.class_id != last_class_q;
        last_class_q <= beat_i.class_id;
      end
    end

    if (reset_i) begin
      {header_q, written_q, owed_o, last_class_q, landed_o} <= '0;
      {head_q, tail_q, starts_run_q} <= '0;
    end
  end
endmodule
