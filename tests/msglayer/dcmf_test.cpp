#include "support/command.hpp"

using namespace toroid::test;

namespace {

/// The cases run alone, since DCMF protocols cannot be unregistered.
void check_everywhere(const std::string& program, const std::string& name) {
  for (const std::string& options :
       {std::string{"--shape 3x2x1"},
        "--shape 3x1x1 --mesh --set firmware.first_index=65530" + starved,
        std::string{"--shape 2x1x1 --mode vn --map TXYZ -n 5"},
        std::string{"-n 4 --mode dual --machine paged"}}) {
    BOOST_TEST_INFO(name << " " << options);
    BOOST_TEST(succeeded(run(options, program, name)));
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(dcmf_messages)

BOOST_AUTO_TEST_CASE(sends_arrive_whole_and_in_order) {
  for (const char* name : {"every_protocol_and_length", "without_info", "one_message_at_a_time",
                           "cut_short", "sequential_across_protocols", "sent_before_registered",
                           "restart", "control", "mpi_runs_callbacks"}) {
    check_everywhere("dcmf_messages", name);
  }
}

BOOST_AUTO_TEST_CASE(each_protocol_can_be_listed_and_forced) {
  const auto listing = [](const std::string& options) {
    const Outcome outcome =
        run("-n 2 --set firmware.show_protocols=true " + options, "dcmf_messages", "without_info");
    BOOST_TEST(succeeded(outcome));
    return outcome.errors;
  };
  const std::string usual = listing("");
  BOOST_TEST(contains(usual, "msginfo: 0 to 224 bytes: short, in place"));
  BOOST_TEST(contains(usual, "msginfo: 225 to 8192 bytes: eager, in place"));
  BOOST_TEST(contains(usual, "msginfo: 8193 to 2147483647 bytes: rendezvous"));
  const std::string copying = listing("--set firmware.copy_below=241 --set firmware.short_limit=8");
  BOOST_TEST(contains(copying, "msginfo: 0 to 8 bytes: short, copied"));
  BOOST_TEST(contains(copying, "msginfo: 9 to 240 bytes: eager, copied\n"));
  BOOST_TEST(contains(listing("--machine paged"), "32768 bytes: eager, copied until the buffer"));
}

BOOST_AUTO_TEST_CASE(a_rank_sends_to_itself) {
  BOOST_TEST(succeeded(run("-n 1", "dcmf_messages", "every_protocol_and_length")));
}

BOOST_AUTO_TEST_CASE(ten_thousand_sends_before_any_advance) {
  BOOST_TEST(succeeded(run("-n 2", "dcmf_messages", "ten_thousand_sends")));
}

BOOST_AUTO_TEST_CASE(handlers_run_while_the_rank_computes) {
  check_everywhere("dcmf_messages", "interrupts");
}

BOOST_AUTO_TEST_CASE(no_interrupt_is_lost_behind_a_busy_register_port) {
  BOOST_TEST(
      succeeded(run("--shape 2x1x1 --mode vn --map TXYZ -n 5", "dcmf_interrupts", "none_is_lost")));
}

BOOST_AUTO_TEST_CASE(enquiries_agree) {
  BOOST_TEST(succeeded(run("--shape 3x2x4 --mode dual --map ZTXY", "dcmf_messages", "topology")));
}

BOOST_AUTO_TEST_CASE(multisends_reach_every_rank) {
  check_everywhere("dcmf_messages", "multicast");
  check_everywhere("dcmf_messages", "many_to_many");
}

BOOST_AUTO_TEST_CASE(a_line_broadcast_crosses_each_link_once) {
  const auto beats = [](const std::string& name) {
    return json_number(stats_of("--shape 8x1x1", "dcmf_messages", name), "link_beats");
  };
  // A line takes 7 hops, and messages to each rank take 16.
  BOOST_TEST(beats("line_broadcast") < 0.5 * beats("multicast"));
  BOOST_TEST(failed_saying(run("--shape 3x1x1 --mesh", "dcmf_messages", "line_broadcast"),
                           "not at the end of a line"));
}

BOOST_AUTO_TEST_CASE(a_spin_on_advance_is_reported) {
  BOOST_TEST(failed_saying(run("-n 2 --set model.stuck_seconds=0.001", "dcmf_messages", "spin"),
                           "ranks 0-1: polling in DCMF_Messager_advance"));
}

BOOST_AUTO_TEST_CASE(bad_arguments_are_named) {
  BOOST_TEST(
      failed_saying(run("-n 1", "dcmf_messages", "bad_rank"), "rank 0: DCMF_Send: rank is 99"));
  BOOST_TEST(failed_saying(run("-n 1", "dcmf_messages", "bad_count"), "DCMF_Send: count is 8"));
  BOOST_TEST(
      failed_saying(run("-n 1", "dcmf_messages", "unregistered"), "has not been registered"));
}

BOOST_AUTO_TEST_CASE(the_headers_are_plain_c) {
  write_file(
      "headers.c",
      "#include <dcmf.h>\n#include <dcmf_multisend.h>\n#include <mpi.h>\n"
      "int init, done, barrier, allreduce, ack, source, target, window, hw, nranks, myrank;\n"
      "int main(void) { uint32_t events = DCMF_Messager_advance(0); return (int)events; }\n");
  BOOST_TEST(
      succeeded(shell("toroid-cc -std=c99 -Wall -Wextra -Werror headers.c && toroid run ./a.out")));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(dcmf_one_sided)

BOOST_AUTO_TEST_CASE(puts_and_gets) {
  for (const char* name : {"target_computes", "sequential_order", "send_between_put_and_get",
                           "more_regions_than_counters"}) {
    check_everywhere("dcmf_one_sided", name);
  }
}

BOOST_AUTO_TEST_CASE(a_put_to_a_released_region_is_an_error_and_writes_nothing) {
  BOOST_TEST(failed_saying(run("-n 2", "dcmf_one_sided", "stale_region"),
                           "a DMA write names a region that has been released"));
  BOOST_TEST(succeeded(run("-n 2", "dcmf_one_sided", "stale_region_masked")));
  BOOST_TEST(succeeded(run("-n 2", "dcmf_one_sided", "closed_region_masked")));
}

BOOST_AUTO_TEST_CASE(a_put_out_of_bounds_is_refused) {
  BOOST_TEST(failed_saying(run("-n 2", "dcmf_one_sided", "put_out_of_bounds"),
                           "DCMF_Put: 50 bytes at offset 60 are out of bounds: dst has 100 bytes"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(memory_rules)

BOOST_AUTO_TEST_CASE(paged_memory_must_be_registered) {
  BOOST_TEST(succeeded(run("-n 1", "paged_memory", "unregistered")));
  BOOST_TEST(failed_saying(run("-n 1 --machine paged", "paged_memory", "unregistered"),
                           "that memory is not registered"));
}

BOOST_AUTO_TEST_CASE(memory_that_is_given_back_leaves_the_cache) {
  BOOST_TEST(succeeded(run("-n 2 --machine paged", "paged_memory", "reuse_addresses")));
}

BOOST_AUTO_TEST_CASE(held_stores_show_a_missing_barrier) {
  const std::string holding = " --set memory.hold_stores=true";
  BOOST_TEST(succeeded(run("-n 1" + holding, "paged_memory", "with_barrier")));
  BOOST_TEST(succeeded(run("-n 1", "paged_memory", "without_barrier")));
  BOOST_TEST(run("-n 1" + holding, "paged_memory", "without_barrier").status == 1);
  BOOST_TEST(succeeded(run("-n 3" + holding, "dcmf_messages", "every_protocol_and_length")));
  BOOST_TEST(succeeded(run("-n 2" + holding, "dcmf_one_sided", "target_computes")));
}

BOOST_AUTO_TEST_SUITE_END()
