// Types and functions for the cut between a board's nodes and their host. docs/link-protocol.md
// gives the rules; hal/link follows the same ones in C++.
package cut_pkg;
  import map_pkg::*;
  import dma_pkg::*;
  import tree_pkg::*;

  typedef logic [7:0] byte_t;
  typedef logic [7:0] number_t;    // of a message; it wraps
  typedef logic [8:0] position_t;  // of a byte in a frame or a message

  typedef struct packed {
    frame_kind_t kind;
    number_t number;        // in a greeting, the version
    number_t acknowledged;  // in a greeting, the session
  } frame_header_t;

  localparam position_t HEADER_BYTES = position_t'($bits(frame_header_t) / 8);
  localparam position_t CHECK_BYTES = 4;
  localparam position_t MESSAGE_BYTES = position_t'($bits(message_t) / 8);
  localparam position_t LONGEST_FRAME =
      HEADER_BYTES + MESSAGE_BYTES + position_t'(CUT_DATA_BYTES) + CHECK_BYTES;
  localparam byte_t ESCAPED_BIT = 8'h20;

  // All that the bridge sees of one node.
  typedef struct packed {
    logic register_ready;
    logic register_done;
    logic [31:0] register_data;
    line_t register_line;
    logic read_valid;
    burst_t read;
    logic write_valid;
    burst_t write;
    byte_t write_byte;
    core_lines_t lines;
  } node_status_t;

  // All that it drives to one node alone.
  typedef struct packed {
    logic register_valid;
    logic read_ready;
    logic read_done;
    logic write_ready;
    logic write_done;
  } node_strobes_t;

  // Ethernet's CRC-32. Over a frame and its own check, it always comes to the residue.
  localparam logic [31:0] CHECK_SEED = '1;
  localparam logic [31:0] CHECK_RESIDUE = 32'hdebb20e3;

  function automatic logic [31:0] check_step(logic [31:0] check, byte_t next);
    logic [31:0] rest = check ^ 32'(next);
    for (int shift = 0; shift < 8; shift++) rest = (rest >> 1) ^ (rest[0] ? 32'hedb88320 : '0);
    return rest;
  endfunction
endpackage
