// Turns the host's messages into accesses to the nodes' registers, and the nodes' bursts and
// signals into messages. It handles one at a time, a byte a tick, which outruns any UART. The host
// and the nodes take turns.
module bus_bridge
  import map_pkg::*;
  import torus_pkg::*;
  import dma_pkg::*;
  import tree_pkg::*;
  import cut_pkg::*;
#(
    parameter int NODES = 2
) (
    input logic        clk_i,
    input logic        reset_i,
    input logic [31:0] shape_i,

    // The nodes stay in reset until the host has said which cores have ranks.
    output logic       running_o,
    output core_mask_t cores_o,

    input  logic      has_message_i,
    input  position_t message_bytes_i,
    output position_t position_o,  // for reading and for writing
    input  byte_t     read_byte_i,
    output logic      pop_o,
    input  logic      has_room_i,
    output logic      write_o,
    output byte_t     write_byte_o,
    output logic      push_o,

    input  node_status_t  [NODES-1:0] status_i,
    output node_strobes_t [NODES-1:0] strobes_o,
    output logic        register_write_o,
    output address_t    register_address_o,
    output logic [31:0] register_data_o,
    output line_t       register_line_o,
    output logic [8*PAYLOAD_BYTES-1:0] data_o,  // of the message in hand
    output byte_t       burst_position_o,  // which byte each node shows as `write_byte`

    output logic idle_o
);
  typedef enum logic [2:0] {CHOOSE, LOAD, OBEY, AWAIT_REGISTER, STORE, RELEASE} state_t;
  typedef logic [$clog2(NODES)-1:0] node_t;

  state_t state_q;
  message_t message_q;
  position_t bytes_q;
  node_t turn_q, node;
  logic hosts_turn_q, known_node;
  group_mask_t [NODES-1:0] events_q;
  core_lines_t [NODES-1:0] told_q;  // the levels, as the host last heard them
  logic [NODES-1:0] has_signal, has_burst;
  node_strobes_t strobes;

  function automatic core_lines_t levels_of(core_lines_t lines);
    core_lines_t levels = lines;
    levels.events = '0;
    return levels;
  endfunction

  function automatic message_t about_burst(message_type_t what, node_t from, burst_t burst);
    return {what, burst.group, 8'(from), burst.address, 32'(burst.bytes)};
  endfunction

  // A line's words cross the link big-endian. This turns one into data, and back.
  function automatic line_t swap_each_word(line_t line);
    line_t swapped;
    for (int word = 0; word < LINE_WORDS; word++) swapped[word] = swap_bytes(line[word]);
    return swapped;
  endfunction

  assign node = node_t'(message_q.node);
  assign known_node = 32'(message_q.node) < NODES;
  assign register_write_o = message_q.what == MESSAGE_TYPE_WRITE_REGISTER;
  assign register_address_o = message_q.address_low;
  assign register_data_o = message_q.value;
  assign register_line_o = swap_each_word(line_t'(data_o));

  assign burst_position_o = byte_t'(position_o - MESSAGE_BYTES);
  assign pop_o = state_q == LOAD && position_o == message_bytes_i;
  assign write_o = state_q == STORE;
  assign write_byte_o =
      position_o < MESSAGE_BYTES ? message_q[8*4'(MESSAGE_BYTES-1'b1-position_o)+:8] :
      message_q.what == MESSAGE_TYPE_WRITE_MEMORY ? status_i[node].write_byte : data_o[8*5'(burst_position_o)+:8];
  assign push_o = write_o && position_o + 1'b1 == bytes_q;
  assign idle_o = state_q == CHOOSE && (!has_room_i || {has_message_i, has_signal, has_burst} == '0);

  // The line keeps order, so a write counts as done once it is queued.
  always_comb begin
    strobes.register_valid = state_q == OBEY && (register_write_o || message_q.what == MESSAGE_TYPE_READ_REGISTER);
    strobes.read_done = state_q == OBEY && message_q.what == MESSAGE_TYPE_MEMORY_DATA;
    strobes.read_ready = push_o && message_q.what == MESSAGE_TYPE_READ_MEMORY;
    strobes.write_ready = push_o && message_q.what == MESSAGE_TYPE_WRITE_MEMORY;
    strobes.write_done = state_q == RELEASE;
    strobes.register_valid &= status_i[node].register_ready;
    for (int each = 0; each < NODES; each++) begin
      strobes_o[each] = message_q.node == 8'(each) ? strobes : '0;
      has_signal[each] = events_q[each] != '0 || levels_of(status_i[each].lines) != told_q[each];
      has_burst[each] = status_i[each].read_valid || status_i[each].write_valid;
    end
  end

  always_ff @(posedge clk_i) begin
    for (int each = 0; each < NODES; each++) begin
      events_q[each] <= running_o ? events_q[each] | status_i[each].lines.events : '0;
    end
    position_o <= state_q == LOAD || state_q == STORE ? position_o + 1'b1 : '0;

    unique case (state_q)
      CHOOSE: begin
        hosts_turn_q <= !hosts_turn_q;
        bytes_q <= MESSAGE_BYTES;
        position_o <= '0;
        if (has_room_i && hosts_turn_q) begin
          if (has_message_i) state_q <= LOAD;
        end else if (has_room_i && running_o) begin
          automatic node_status_t status = status_i[turn_q];
          turn_q <= 32'(turn_q) == NODES - 1 ? '0 : turn_q + 1'b1;
          if (has_signal[turn_q] || has_burst[turn_q]) state_q <= STORE;
          if (has_signal[turn_q]) begin
            message_q <= {MESSAGE_TYPE_SIGNAL, 2'd0, 8'(turn_q), 48'd0, status.lines | 32'(events_q[turn_q])};
            told_q[turn_q] <= levels_of(status.lines);
            events_q[turn_q] <= '0;
          end else if (status.write_valid) begin
            message_q <= about_burst(MESSAGE_TYPE_WRITE_MEMORY, turn_q, status.write);
            bytes_q <= MESSAGE_BYTES + status.write.bytes;
          end else if (status.read_valid) begin
            message_q <= about_burst(MESSAGE_TYPE_READ_MEMORY, turn_q, status.read);
          end
        end
      end

      LOAD: begin
        // The byte in hand is the one before `position_o`.
        automatic position_t in_data = position_o - MESSAGE_BYTES - 1'b1;
        if (position_o <= MESSAGE_BYTES) message_q <= {message_q[$bits(message_t)-9:0], read_byte_i};
        else if (in_data < position_t'(PAYLOAD_BYTES)) data_o[8*in_data[7:0]+:8] <= read_byte_i;
        if (pop_o) state_q <= OBEY;
      end

      OBEY: begin
        if (message_q.what == MESSAGE_TYPE_IDENTIFY) begin
          automatic identity_t identity = '0;
          identity.network = 1'b1;
          cores_o <= core_mask_t'(message_q.value);
          message_q <= {MESSAGE_TYPE_IDENTITY, 10'd0, 48'(shape_i), identity};
          state_q <= STORE;
        end else if (known_node && strobes.register_valid) state_q <= AWAIT_REGISTER;
        else if (!known_node || status_i[node].register_ready || strobes.read_done) state_q <= CHOOSE;
      end

      AWAIT_REGISTER: begin
        if (status_i[node].register_done) begin
          message_q.what <= MESSAGE_TYPE_REGISTER_VALUE;
          message_q.value <= status_i[node].register_data;
          state_q <= register_write_o ? CHOOSE : STORE;
          if (register_address_o.block == BLOCK_WINDOW) begin
            data_o[$bits(line_t)-1:0] <= swap_each_word(status_i[node].register_line);
            bytes_q <= MESSAGE_BYTES + position_t'($bits(line_t) / 8);
          end
        end
      end

      STORE: begin
        if (push_o) state_q <= strobes.write_ready ? RELEASE : CHOOSE;
        if (message_q.what == MESSAGE_TYPE_IDENTITY) running_o <= 1'b1;
      end

      default: state_q <= CHOOSE;
    endcase

    if (reset_i) begin
      state_q <= CHOOSE;
      {turn_q, hosts_turn_q, events_q, told_q, running_o} <= '0;
    end
  end
endmodule
