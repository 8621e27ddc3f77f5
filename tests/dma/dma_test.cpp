#include "support/command.hpp"

using namespace toroid::test;

namespace {

/// The default memory, and one that is slow and often busy.
void check_on_both_memories(const std::string& shape, const std::string& name) {
  BOOST_TEST(succeeded(run("--shape " + shape, "dma_drivers", name)));
  BOOST_TEST(succeeded(
      run("--set memory.latency=23 --set memory.stall=0.6 --shape " + shape, "dma_drivers", name)));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(dma)

BOOST_AUTO_TEST_CASE(direct_put_at_any_alignment) { check_on_both_memories("3x2x2", "direct_put"); }
BOOST_AUTO_TEST_CASE(local_copy_at_any_alignment) { check_on_both_memories("2x1x1", "local_copy"); }
BOOST_AUTO_TEST_CASE(a_full_reception_fifo_loses_nothing) {
  check_on_both_memories("3x3x2", "full_reception_fifo");
}
BOOST_AUTO_TEST_CASE(all_get_from_all_through_two_slot_fifos) {
  check_on_both_memories("4x4x4", "all_get_from_all");
}
BOOST_AUTO_TEST_CASE(deposit_leaves_copies_along_the_hinted_way) {
  check_on_both_memories("5x2x1", "deposit");
}

BOOST_AUTO_TEST_CASE(fifos_share_a_lane_by_the_packet) {
  BOOST_TEST(succeeded(run("-n 2", "dma_drivers", "fifos_share_a_lane")));
}

BOOST_AUTO_TEST_CASE(an_empty_packet_takes_fourteen_ticks) {
  BOOST_TEST(succeeded(run("-n 2", "dma_drivers", "latency_floor")));
}

BOOST_AUTO_TEST_CASE(bad_descriptors_are_refused_with_their_cause) {
  BOOST_TEST(succeeded(run("--shape 2x2x1", "dma_drivers", "refusals")));
}

BOOST_AUTO_TEST_CASE(a_put_out_of_bounds_names_the_rank) {
  BOOST_TEST(failed_saying(
      run("-n 2", "dma_drivers", "put_past_the_bound"),
      "rank 1 on node (1,0,0): a DMA write is out of bounds (it would end at offset 200)"));
}

BOOST_AUTO_TEST_SUITE_END()
