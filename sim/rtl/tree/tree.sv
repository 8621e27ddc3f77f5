// A node's part of the collective network. A packet climbs to the root, combined on the way unless
// it is being spread, and comes down to every member of its class. A hop takes two ticks, or three
// when combining. The side band, which carries the global interrupts, takes one.
module tree
  import map_pkg::*;
  import torus_pkg::*;
  import tree_pkg::*;
(
    input logic         clk_i,
    input logic         reset_i,
    input tree_straps_t straps_i,

    input  link_mask_t beat_valid_i,
    input  sealed_beat_t [TREE_LINKS-1:0] beat_i,
    input  link_mask_t band_valid_i,
    input  sealed_band_t [TREE_LINKS-1:0] band_i,
    output link_mask_t beat_valid_o,
    output sealed_beat_t [TREE_LINKS-1:0] beat_o,
    output link_mask_t band_valid_o,
    output sealed_band_t [TREE_LINKS-1:0] band_o,

    input  logic        access_valid_i,
    input  access_t     access_i,
    input  line_t       line_i,
    output logic [31:0] read_data_o,
    output line_t       line_o,

    output core_mask_t event_o,
    output report_t    report_o,
    output link_mask_t retried_o,
    output link_mask_t damaged_o,
    output link_mask_t dead_o,
    output logic       idle_o
);
  tree_straps_t straps_q;
  class_t access_class, rising_class;
  core_mask_t set_header, set_member, claim, set_signal, write_line, read_line, claiming;
  core_mask_t landed, drained_q, route_event, interrupt_event;
  class_mask_t members[TREE_PORTS], waiting[TREE_PORTS], spreading[TREE_PORTS];
  class_mask_t accepts[GROUPS], owed[GROUPS], routed, may_rise;
  class_totals_t pushed[TREE_PORTS], popped[TREE_PORTS];
  line_total_t run[GROUPS][TREE_CHANNELS];
  class_t first_class[GROUPS][TREE_CHANNELS];
  class_t [GROUPS-1:0] won;
  command_t first_command[TREE_PORTS], core_command[GROUPS];
  line_t first_line[TREE_PORTS], core_line[GROUPS];
  tree_port_mask_t pop, falls_to;
  tree_beat_t rising, falling, first_to_fall;
  token_total_t [CLASSES-1:0] risen;
  token_total_t [TREE_CHANNELS-1:0] came_down, went_down, child_freed[CHILDREN];
  side_band_t heard[TREE_LINKS], told[TREE_LINKS];
  routes_t routes_heard[TREE_LINKS], routes_told[TREE_LINKS];
  interrupts_t interrupts_heard[TREE_LINKS], interrupts_told[TREE_LINKS], interrupts;
  link_mask_t sound, send, launch, clear, link_idle;
  logic [1:0] reader;
  logic mismatch, ascent_idle, descent_idle, routes_idle, interrupts_idle;
  report_t refusal;

  assign access_class = access_i.unit[3:0];
  assign line_o = core_line[reader];
  assign launch = {pop != '0, falls_to[CHILDREN-1:0]};
  assign event_o = landed | drained_q | route_event | interrupt_event;
  assign idle_o = link_idle == '1 && ascent_idle && descent_idle && routes_idle && interrupts_idle &&
      event_o == '0 && report_o.what.cause == CAUSE_NONE;

  always_comb begin : choose_report
    report_o = refusal;
    if (mismatch) report_o = report_of(CAUSE_TREE_MISMATCH, '0, 8'(rising.class_id), '0);
  end

  // The root turns beats round into its own queues, and leaves room for the two that may be on the way.
  always_comb begin : count_tokens
    may_rise = '0;
    if (straps_q.root) begin
      may_rise = {CLASSES{token_total_t'(came_down[1] - went_down[1]) < 4'(WAITING_LINES - 2)}};
      may_rise[0] = token_total_t'(came_down[0] - went_down[0]) < 4'(WAITING_LINES - 2);
    end else if (clear[PARENT]) begin
      for (int each = 0; each < CLASSES; each++) begin
        may_rise[each] = token_total_t'(risen[each] - heard[PARENT].freed[each]) < 4'(WAITING_LINES);
      end
    end
  end

  always_comb begin : fill_side_bands
    for (int link = 0; link < TREE_LINKS; link++) told[link] = {30'd0, routes_told[link], interrupts_told[link], 64'd0};
    told[PARENT].freed[TREE_CHANNELS-1:0] = went_down;
    for (int child = 0; child < CHILDREN; child++) begin
      for (int each = 0; each < CLASSES; each++) told[child].freed[each] = token_total_t'(popped[child][each]);
    end
  end

  always_ff @(posedge clk_i) begin
    if (reset_i) straps_q <= straps_i;
    // A core that waits for room is woken when its queue is half empty, and again when it is empty.
    for (int core = 0; core < GROUPS; core++) begin
      automatic line_total_t left = pushed[CHILDREN+core][rising_class] - popped[CHILDREN+core][rising_class] - 1'b1;
      drained_q[core] <= pop[CHILDREN+core] && (left == '0 || left == 7'(FIFO_LINES / 2)) && !reset_i;
    end
  end

  for (genvar link = 0; link < TREE_LINKS; link++) begin : links
    assign routes_heard[link] = heard[link].routes;
    assign interrupts_heard[link] = heard[link].interrupts;
    tree_link link_end (
        .clk_i, .reset_i, .connected_i(link != PARENT || !straps_q.root), .rest_i(straps_q.rests[8*link+:8]),
        .launch_i(launch[link]), .clear_o(clear[link]), .send_i(send[link]),
        .beat_i(link == PARENT ? rising : falling), .band_i(told[link]), .heard_o(heard[link]),
        .beat_valid_o(beat_valid_o[link]), .sealed_beat_o(beat_o[link]),
        .band_valid_o(band_valid_o[link]), .sealed_band_o(band_o[link]),
        .band_valid_i(band_valid_i[link]), .sealed_band_i(band_i[link]),
        .beat_valid_i(beat_valid_i[link]), .sealed_beat_i(beat_i[link]), .accept_o(sound[link]),
        .retried_o(retried_o[link]), .damaged_o(damaged_o[link]), .dead_o(dead_o[link]), .idle_o(link_idle[link])
    );
  end

  for (genvar child = 0; child < CHILDREN; child++) begin : children
    assign child_freed[child] = heard[child].freed[TREE_CHANNELS-1:0];
    class_queues queues (
        .clk_i, .reset_i, .push_i(sound[child]), .push_class_i(beat_i[child].beat.class_id),
        .command_i(beat_i[child].beat.command), .line_i(beat_i[child].beat.line),
        .waiting_o(waiting[child]), .spreading_o(spreading[child]),
        .pushed_o(pushed[child]), .popped_o(popped[child]),
        .class_i(rising_class), .command_o(first_command[child]), .line_o(first_line[child]), .pop_i(pop[child])
    );
  end

  for (genvar core = 0; core < GROUPS; core++) begin : cores
    localparam int PORT = CHILDREN + core;
    core_port port (
        .clk_i, .reset_i, .class_i(access_class), .set_header_i(set_header[core]), .header_i(access_i.data),
        .write_i(write_line[core]), .command_o(core_command[core]),
        .read_i(read_line[core]), .line_o(core_line[core]),
        .first_class_o(first_class[core]), .run_o(run[core]), .accepts_o(accepts[core]), .owed_o(owed[core]),
        .deliver_i(falls_to[PORT]), .beat_i(first_to_fall), .landed_o(landed[core])
    );
    class_queues #(.JOB_LINES(FIFO_LINES)) queues (
        .clk_i, .reset_i, .push_i(write_line[core]), .push_class_i(access_class),
        .command_i(core_command[core]), .line_i,
        .waiting_o(waiting[PORT]), .spreading_o(spreading[PORT]),
        .pushed_o(pushed[PORT]), .popped_o(popped[PORT]),
        .class_i(rising_class), .command_o(first_command[PORT]), .line_o(first_line[PORT]), .pop_i(pop[PORT])
    );
  end

  tree_ascent ascent (
      .clk_i, .reset_i, .members_i(members), .waiting_i(waiting), .spreading_i(spreading),
      .class_o(rising_class), .command_i(first_command), .line_i(first_line), .pop_o(pop),
      .may_send_i(may_rise), .sent_o(risen), .valid_o(send[PARENT]), .beat_o(rising),
      .mismatch_o(mismatch), .idle_o(ascent_idle)
  );

  tree_descent descent (
      .clk_i, .reset_i,
      .turn_i(straps_q.root && send[PARENT]), .turned_i(rising), .push_i(sound[PARENT]), .beat_i(beat_i[PARENT].beat),
      .pushed_o(came_down), .freed_o(went_down), .members_i(members), .child_freed_i(child_freed),
      .link_clear_i(clear[CHILDREN-1:0]), .core_accepts_i(accepts), .to_o(falls_to), .first_o(first_to_fall),
      .valid_o(send[CHILDREN-1:0]), .beat_o(falling), .idle_o(descent_idle)
  );

  class_routes routes (
      .clk_i, .reset_i, .straps_i(straps_q), .heard_i(routes_heard), .told_o(routes_told),
      .set_member_i(set_member), .class_i(access_class), .member_i(access_i.data[0]),
      .claim_i(claim), .claiming_o(claiming), .won_o(won), .owed_i(owed),
      .members_o(members), .routed_o(routed), .event_o(route_event), .idle_o(routes_idle)
  );

  global_interrupts barriers (
      .clk_i, .reset_i, .root_i(straps_q.root), .members_i(members),
      .heard_i(interrupts_heard), .told_o(interrupts_told),
      .set_signal_i(set_signal), .class_i(access_class), .signal_i(access_i.data[0]),
      .result_o(interrupts), .event_o(interrupt_event), .idle_o(interrupts_idle)
  );

  tree_registers registers (
      .clk_i, .reset_i, .valid_i(access_valid_i), .access_i,
      .set_header_o(set_header), .set_member_o(set_member), .claim_o(claim), .set_signal_o(set_signal),
      .write_line_o(write_line), .read_line_o(read_line),
      .members_i(members), .pushed_i(pushed), .popped_i(popped), .first_class_i(first_class), .run_i(run),
      .routed_i(routed), .interrupts_i(interrupts), .claiming_i(claiming), .won_i(won),
      .read_data_o, .core_o(reader), .report_o(refusal)
  );
endmodule
