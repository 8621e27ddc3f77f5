#include "support/command.hpp"

using namespace toroid::test;

namespace {

const std::string all_collectives =
    "barrier broadcast gather gatherv allgather alltoall sums same_bits";

Outcome point_to_point(const std::string& options, const std::string& cases) {
  return run(options, "mpi_point_to_point", cases);
}

std::string stats_of(const std::string& options, const std::string& cases) {
  return toroid::test::stats_of(options, "mpi_point_to_point", cases);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mpi_point_to_point)

BOOST_AUTO_TEST_CASE(all_pairs_on_degenerate_axes) {
  for (const std::string shape : {"1x1x1", "2x1x1", "2x2x2", "3x2x1", "5x3x2"}) {
    BOOST_TEST(succeeded(point_to_point("--shape " + shape, "all_pairs")));
    BOOST_TEST(succeeded(point_to_point("--mesh --shape " + shape, "all_pairs")));
  }
}

BOOST_AUTO_TEST_CASE(all_pairs_in_every_mode_and_order) {
  for (const std::string options :
       {"--mode dual", "--mode vn --map TZYX", "--mode vn -n 13", "-n 4 --map yxzt"}) {
    BOOST_TEST(succeeded(point_to_point("--shape 3x2x1 " + options, "all_pairs")));
  }
}

BOOST_AUTO_TEST_CASE(messages_within_a_node_stay_off_the_torus) {
  BOOST_TEST(json_number(stats_of("--shape 2x2x2 --mode vn --map TXYZ -n 4", "all_pairs"),
                         "link_beats") == 0);
  BOOST_TEST(json_number(stats_of("--shape 2x2x2 --mode vn --map TXYZ -n 5", "all_pairs"),
                         "link_beats") > 0);
}

BOOST_AUTO_TEST_CASE(every_length_arrives_whenever_it_is_received) {
  for (const std::string& options :
       {std::string{}, starved,
        std::string{" --set firmware.eager_limit=0 --set firmware.short_limit=0"},
        std::string{" --set firmware.eager_limit=99999 --set firmware.short_limit=0"}}) {
    BOOST_TEST(succeeded(point_to_point("--shape 3x2x1" + options, "every_length")));
  }
}

BOOST_AUTO_TEST_CASE(order_holds_across_protocols) {
  BOOST_TEST(succeeded(point_to_point("--shape 4x3x3", "order_across_protocols")));
  BOOST_TEST(succeeded(point_to_point("--shape 4x2x2 --set firmware.unexpected_kib=64" + starved,
                                      "order_across_protocols")));
}

BOOST_AUTO_TEST_CASE(a_flood_takes_bounded_memory) {
  // 63 ranks send 3 MB. With a bound of 0, all that is left is rings, envelopes and their index.
  const auto peak = [](const std::string& bound) {
    return json_number(stats_of("--shape 4x4x4 --set firmware.unexpected_kib=" + bound, "flood"),
                       "peak_firmware_bytes");
  };
  const double without_payload = peak("0");
  BOOST_TEST(without_payload < 400 * 1024);
  BOOST_TEST(peak("512") - without_payload < 512 * 1024);
  BOOST_TEST(peak("16384") > 3e6);
}

BOOST_AUTO_TEST_CASE(running_out_of_memory_is_an_error) {
  BOOST_TEST(
      failed_saying(point_to_point("--shape 4x4x4 --set kernel.firmware_heap_kib=500", "flood"),
                    "rank 0: out of memory"));
}

BOOST_AUTO_TEST_CASE(ten_thousand_sends_before_any_receive) {
  BOOST_TEST(succeeded(point_to_point("-n 2", "ten_thousand_sends")));
}

BOOST_AUTO_TEST_CASE(indices_that_wrap_change_nothing) {
  const std::string plain = stats_of("--shape 3x2x2", "order_across_protocols");
  const std::string wrapping =
      stats_of("--shape 3x2x2 --set firmware.first_index=65520", "order_across_protocols");
  BOOST_TEST(json_text(plain, "digest") == json_text(wrapping, "digest"));
  BOOST_TEST(succeeded(point_to_point("--shape 3x2x2 --set firmware.first_index=65535" + starved,
                                      "order_across_protocols")));
}

BOOST_AUTO_TEST_CASE(wildcards_and_completion) {
  BOOST_TEST(succeeded(point_to_point(
      "-n 3", "wildcards completion_forms synchronous_send freed_request many_datatypes")));
}

BOOST_AUTO_TEST_CASE(a_mebibyte_moves_at_the_link_rate) {
  BOOST_TEST(succeeded(point_to_point("--shape 2x1x1", "link_bandwidth")));
  BOOST_TEST(succeeded(point_to_point("--shape 4x4x4 -n 2", "link_bandwidth")));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(mpi_collectives)

BOOST_AUTO_TEST_CASE(every_collective_on_awkward_sizes) {
  for (const std::string options :
       {"-n 1", "-n 2", "-n 3", "-n 7 --mesh", "-n 8", "-n 19 --mode vn"}) {
    BOOST_TEST(succeeded(run(options, "mpi_collectives", all_collectives)));
  }
}

BOOST_AUTO_TEST_CASE(every_operation_on_each_kind_of_element) {
  BOOST_TEST(succeeded(run("-n 6", "mpi_collectives", "operations")));
}

BOOST_AUTO_TEST_CASE(queued_sends_resume_with_two_slots_and_one_counter) {
  BOOST_TEST(succeeded(run("--shape 3x2x2" + starved, "mpi_collectives", all_collectives)));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(mpi_misuse)

BOOST_AUTO_TEST_CASE(each_error_names_rank_call_and_cause) {
  const std::initializer_list<std::pair<std::string, std::string>> cases{
      {"dest", "rank 0: MPI_Send: dest is 2, and the group has ranks 0 to 1"},
      {"tag", "MPI_Send: tag is -1"},
      {"count", "MPI_Send: count is -1"},
      {"uncommitted", "MPI_Send: the datatype has not been committed"},
      {"freed", "MPI_Comm_size: comm is 0x2c000003, which is not a communicator"},
      {"bsend", "MPI_Bsend: the attached buffer of 0 bytes has no room for 8 more"},
      {"no_epoch", "MPI_Put: no epoch is open on rank 0"},
      {"closed_epoch", "MPI_Put: no epoch is open on rank 0"},
      {"past_known_window", "MPI_Put: 8 bytes at target_disp 8 are outside rank 0's window"},
      {"past_window", "MPI_Put: 8 bytes at target_disp 8 are outside rank 0's window of 64 bytes"},
      {"unattached", "which are not attached to the window"},
      {"buffer", "MPI_Send: the buffer is a null pointer"},
      {"datatype", "which is not a datatype"},
      {"comm", "which is not a communicator"},
      {"root", "MPI_Bcast: root is -1"},
      {"op", "not defined for this datatype"},
      {"mismatch",
       "rank 1: MPI_Bcast: message truncated: rank 0 sent 16 bytes, and the buffer holds 8"},
      {"finalized", "MPI_Finalize was called after MPI_Finalize"},
      {"truncate_short", "rank 1: MPI_Recv: message truncated"},
      {"truncate_eager", "rank 1: MPI_Recv: message truncated"},
      {"truncate_rendezvous", "rank 1: MPI_Recv: message truncated"},
      {"wild", "rank 1: a DMA write of 240 bytes at 0x1000 is out of bounds"}};
  for (const auto& [name, message] : cases) {
    BOOST_TEST(failed_saying(run("-n 2", "mpi_misuse", name), message));
  }
}

BOOST_AUTO_TEST_CASE(checking_mode_reports_mismatches_and_leftovers) {
  const std::initializer_list<std::pair<std::string, std::string>> cases{
      {"other_call", "mismatched collectives: rank"},
      {"other_root", "MPI_Bcast: mismatched collectives: the root is"},
      {"other_op", "MPI_Iallreduce: mismatched collectives: the operation's number is"},
      {"mismatch", "MPI_Bcast: mismatched collectives: the length in bytes is"},
      {"left_receive", "MPI_Finalize: a receive with source 0 and tag 7"},
      {"left_request", "MPI_Finalize: requests that were neither completed nor freed: 1"},
      {"left_message", "MPI_Finalize: a message from rank 0 with tag 7 was never received"}};
  for (const auto& [name, message] : cases) {
    BOOST_TEST(
        failed_saying(run("-n 2 --set firmware.check_mpi=true", "mpi_misuse", name), message));
  }
  BOOST_TEST(succeeded(run("-n 2", "mpi_misuse", "left_receive left_request left_message")));
}

BOOST_AUTO_TEST_CASE(abort_sets_the_exit_status) {
  const Outcome outcome = run("-n 4", "mpi_misuse", "abort");
  BOOST_TEST(outcome.status == 42);
  BOOST_TEST(contains(outcome.errors, "rank 1: MPI_Abort"));
}

BOOST_AUTO_TEST_CASE(a_missing_call_fails_the_link_by_name) {
  write_file("missing.c", "int MPI_Comm_spawn();\nint main(void) { return MPI_Comm_spawn(); }\n");
  BOOST_TEST(
      failed_saying(shell("toroid-cc missing.c"), "undefined reference to `MPI_Comm_spawn'"));
}

BOOST_AUTO_TEST_SUITE_END()
