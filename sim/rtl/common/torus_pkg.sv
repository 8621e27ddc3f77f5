// Types and small functions that the router and the DMA engine share.
package torus_pkg;
  import map_pkg::*;

  // A router has one queue for each channel of each link, then one for each injection lane.
  localparam int LINK_QUEUES = PORTS * CHANNELS;
  localparam int QUEUES = LINK_QUEUES + LANES;
  localparam int PACKET_BEATS = PACKET_BYTES / BEAT_BYTES;
  localparam int PAYLOAD_BEATS = PAYLOAD_BYTES / BEAT_BYTES;

  // Payload byte n of a beat is bits 8n+7 to 8n.
  typedef logic [8*BEAT_BYTES-1:0] beat_t;
  typedef logic [47:0] bus_address_t;

  // Ports are named by the direction of travel: what leaves by output n enters by input n.
  typedef logic [PORTS-1:0] port_mask_t;
  typedef logic [5:0] queue_t;
  typedef logic [63:0] queue_mask_t;  // wider than it need be, so that an array of them is whole words
  typedef logic [CHANNELS*SLOTS-1:0] slot_mask_t;  // the slots of one input
  typedef logic [3:0] lane_t;
  typedef logic [LANES-1:0] lane_mask_t;

  // Running totals wrap; only their differences mean anything.
  typedef logic [3:0] total_t;
  typedef total_t [CHANNELS-1:0] channel_totals_t;
  typedef total_t [QUEUES-1:0] queue_totals_t;

  localparam queue_mask_t LANE_QUEUES = queue_mask_t'({{LANES{1'b1}}, {LINK_QUEUES{1'b0}}});
  localparam queue_mask_t PRIORITY_QUEUES = queue_mask_t'({
    {LANES / 2{1'b1}}, {LANES / 2{1'b0}}, {PORTS{4'b1 << CHANNEL_PRIORITY}}
  });

  typedef struct packed {
    queue_t queue;
    logic [1:0] index;
  } slot_t;

  // The address of a beat in the router's buffer: its slot, and then four bits. The header is beat 0.
  typedef logic [15:0] cursor_t;

  // A wide port needs a named type, or Verilator copies it at every tick.
  typedef beat_t [PORTS-1:0] port_beats_t;
  typedef credit_t [PORTS-1:0] port_credits_t;
  typedef cursor_t [PORTS-1:0] port_cursors_t;
  typedef queue_mask_t [PORTS-1:0] port_wants_t;
  typedef beat_t [PACKET_BEATS-1:0] packet_t;

  typedef struct packed {
    queue_t  queue;
    channel_t channel;
  } grant_t;

  // What a packet needs of this router: the DMA, a link, or (for a deposit) both.
  typedef struct packed {
    logic deliver;
    port_mask_t adaptive;  // outputs on which it may take an adaptive channel
    port_mask_t escape;    // the one output on which it may take its deadlock-free channel
  } route_t;

  typedef struct packed {
    logic write;
    block_t block;
    logic [7:0] unit;
    logic [2:0] number;
    logic [31:0] data;
  } access_t;

  typedef struct packed {
    fault_t what;
    logic [31:0] detail;
  } report_t;

  // What a router did at the last edge, in whole bytes for an observer in C++.
  typedef struct packed {
    logic [7:0] valid;  // if not, it did nothing, and the rest are stale
    logic [7:0] refused_fifo;
    logic [7:0] refused;  // a packet found that reception FIFO full
    slot_t offered_slot;
    logic [7:0] lane;
    logic [7:0] injected;  // `header` entered that lane
    logic [7:0] started;   // a bit for each output that began the packet in its slot
    logic [PORTS-1:0][7:0] channels;
    slot_t [PORTS-1:0] slots;
    header_t header;
  } tap_events_t;

  // What packets in a router are waiting for.
  typedef struct packed {
    logic set_aside;     // room at the DMA engine
    port_mask_t queued;  // an output that is sending another
    logic [PORTS-1:0][CHANNELS-1:0] stalled;  // tokens for an output that is free
  } tap_waits_t;

  function automatic queue_t link_queue(int port, channel_t channel);
    return {4'(port), channel};
  endfunction

  function automatic queue_t lane_queue(lane_t lane);
    return queue_t'(LINK_QUEUES) + queue_t'(lane);
  endfunction

  function automatic logic is_priority_lane(lane_t lane);
    return lane >= lane_t'(LANES / 2);
  endfunction

  function automatic queue_mask_t queue_bit(queue_t queue);
    return queue_mask_t'(1) << queue;
  endfunction

  function automatic slot_t slot_at(queue_t queue, total_t total);
    return {queue, total[1:0]};
  endfunction

  function automatic cursor_t start_of(queue_t queue, total_t total);
    return cursor_t'({slot_at(queue, total), 4'd0});
  endfunction

  // These two are of the packet that a cursor has moved into, and may be just past the end of.
  function automatic cursor_t start_before(cursor_t cursor);
    return (cursor - 1'b1) & ~cursor_t'(PACKET_BEATS - 1);
  endfunction

  function automatic queue_t queue_before(cursor_t cursor);
    return queue_t'((cursor - 1'b1) / cursor_t'(SLOTS * PACKET_BEATS));
  endfunction

  function automatic queue_t queue_for(int port, header_t header);
    return link_queue(port, header.channel);
  endfunction

  // Where a header from a link belongs. A retry goes over the attempt that is still open.
  function automatic cursor_t place_for(int port, header_t header, logic open, cursor_t cursor, queue_totals_t tails);
    return open ? start_before(cursor) : start_of(queue_for(port, header), tails[queue_for(port, header)]);
  endfunction

  // Header and payload fill whole chunks of two beats.
  function automatic logic [4:0] beats_of(header_t header);
    logic [8:0] padded = 9'(header.bytes) + 9'(BEAT_BYTES + 31);
    return {padded[8:5], 1'b0};
  endfunction

  function automatic logic [5:0] first_set(logic [63:0] mask);
    logic [63:0] lowest = mask & -mask;
    return {
      |(lowest & {1{64'hffffffff00000000}}),
      |(lowest & {2{32'hffff0000}}),
      |(lowest & {4{16'hff00}}),
      |(lowest & {8{8'hf0}}),
      |(lowest & {16{4'hc}}),
      |(lowest & {32{2'h2}})
    };
  endfunction

  // Round robin: the first set bit above `previous`, else the first of all.
  function automatic logic [5:0] next_in_turn(logic [63:0] mask, logic [5:0] previous);
    logic [63:0] later = mask & (~64'd1 << previous);
    return first_set(later != '0 ? later : mask);
  endfunction

  function automatic logic [31:0] swap_bytes(logic [31:0] word);
    return {word[7:0], word[15:8], word[23:16], word[31:24]};
  endfunction

  // Turns four big-endian words in memory order into a record, and back.
  function automatic beat_t reverse_bytes(beat_t beat);
    return {
      swap_bytes(beat[31:0]), swap_bytes(beat[63:32]), swap_bytes(beat[95:64]), swap_bytes(beat[127:96])
    };
  endfunction

  function automatic report_t report_of(cause_t cause, logic [1:0] group, logic [7:0] unit,
                                        logic [31:0] detail);
    report_t report = '0;
    report.what.cause = cause;
    report.what.group = group;
    report.what.unit = unit;
    report.detail = detail;
    return report;
  endfunction
endpackage
