// Types that the parts of the collective network share.
package tree_pkg;
  import map_pkg::*;
  import integrity_pkg::*;

  // A node's links are its two children and then its parent. Its ports, which feed the ALU and get
  // its results, are the children and then the cores.
  localparam int CHILDREN = 2;
  localparam int PARENT = CHILDREN;
  localparam int TREE_LINKS = CHILDREN + 1;
  localparam int TREE_PORTS = CHILDREN + GROUPS;
  localparam int TREE_CHANNELS = 2;

  typedef logic [LINE_WORDS-1:0][31:0] line_t;
  typedef logic [3:0] class_t;
  typedef logic [CLASSES-1:0] class_mask_t;
  typedef logic [TREE_LINKS-1:0] link_mask_t;
  typedef logic [TREE_PORTS-1:0] tree_port_mask_t;
  typedef logic [GROUPS-1:0] core_mask_t;
  typedef logic [INTERRUPT_CHANNELS-1:0] signals_t;
  typedef logic [6:0] line_total_t;  // wraps, and is wide enough for the deepest queue
  typedef line_total_t [CLASSES-1:0] class_totals_t;
  typedef logic [3:0] token_total_t;
  typedef logic [4:0] beat_total_t;

  typedef struct packed {
    tree_op_t op;
    logic [5:0] last_word;
    logic starts_packet;
  } command_t;

  // The header runs beside every beat, so that the packets of two classes can share a link.
  typedef struct packed {
    logic [12:0] spare;
    beat_total_t serial;  // set by each link
    class_t class_id;
    command_t command;
    line_t line;
  } tree_beat_t;

  typedef struct packed {
    signals_t any;
    signals_t every;
    signals_t phase;
  } interrupts_t;

  typedef struct packed {
    class_mask_t classes;  // upward: those with members below. Downward: those routed to the root
    logic claim;  // upward: a request. Downward: its answer
    class_t won;
    logic none_free;
  } routes_t;

  // A link's side band. It holds only levels and running totals, so a later report makes good one
  // that failed its check.
  typedef struct packed {
    logic [23:0] spare;
    logic asks_again;  // these two are set by the link itself
    beat_total_t received;
    routes_t routes;
    interrupts_t interrupts;
    token_total_t [CLASSES-1:0] freed;  // downward: for each class. Upward: for each channel
  } side_band_t;

  typedef struct packed {
    crc_t check;
    tree_beat_t beat;
  } sealed_beat_t;

  typedef struct packed {
    crc_t check;
    side_band_t band;
  } sealed_band_t;

  function automatic logic channel_of(class_t class_id);
    return class_id != '0;
  endfunction

  function automatic crc_t beat_check(tree_beat_t beat);
    return crc_word(crc_beat(crc_beat(CRC_SEED, beat.line[7:4]), beat.line[3:0]), 64'(beat[287:256]));
  endfunction

  function automatic crc_t band_check(side_band_t band);
    return crc_beat(CRC_SEED, band);
  endfunction
endpackage
