// The simulated speed of point-to-point messages. docs/performance.md has the figures.
#include "support/benchmark.hpp"

using namespace toroid::test;

namespace {

const std::string paged = "-n 2 --machine paged";
const std::string uncached = paged + " --set firmware.pin_cache=false";

}  // namespace

BOOST_AUTO_TEST_SUITE(speed)

BOOST_AUTO_TEST_CASE(latency_is_half_the_real_machines) {
  BOOST_TEST(microseconds("-n 2", "latency dcmf", {8})[0] <= 1.0);
  const auto mpi = microseconds("-n 2", "latency mpi", {8, 2048});
  BOOST_TEST(mpi[0] <= 1.6);
  BOOST_TEST(mpi[0] > 0.53, "no packet crosses a link so soon");
  BOOST_TEST(mpi[1] <= 8.0);
}

BOOST_AUTO_TEST_CASE(small_messages_stream) {
  BOOST_TEST(microseconds("-n 2", "stream mpi", {1})[0] <= 0.6);
}

BOOST_AUTO_TEST_CASE(six_links_run_at_once) {
  constexpr int bytes = 256 << 10;
  for (const std::string test : {"fan_out mpi", "fan_in mpi"}) {
    BOOST_TEST(bytes / microseconds("--shape 3x3x3", test, {bytes})[0] >= 2200, test);
  }
}

BOOST_AUTO_TEST_CASE(no_change_of_protocol_shows_as_a_step) {
  // At 57 bytes, MPI's messages begin to need credit.
  const std::vector<int> sizes{56, 57, 224, 225, 8192, 8193};
  for (const std::string test : {"latency dcmf", "latency mpi"}) {
    const auto times = microseconds("-n 2", test, sizes);
    for (std::size_t index = 0; index < sizes.size(); index += 2) {
      BOOST_TEST_INFO(test << " " << sizes[index]);
      BOOST_TEST(std::abs(times[index + 1] / times[index] - 1) <= 0.15);
    }
  }
}

BOOST_AUTO_TEST_CASE(nor_does_it_within_a_node) {
  const auto times =
      microseconds("--shape 1x1x1 --mode dual", "latency mpi", {2048, 2049, 8192, 8193});
  BOOST_TEST(std::abs(times[1] / times[0] - 1) <= 0.15);
  BOOST_TEST(std::abs(times[3] / times[2] - 1) <= 0.15);
}

BOOST_AUTO_TEST_CASE(a_paged_machine_rewards_reuse) {
  BOOST_TEST(microseconds(paged, "latency mpi", {8192})[0] <=
             0.86 * microseconds(uncached, "latency mpi", {8192})[0]);
}

BOOST_AUTO_TEST_CASE(a_paged_machine_does_not_punish_fresh_buffers) {
  const std::vector<int> sizes{225, 1024, 32769};
  const auto with_cache = microseconds(paged, "fresh mpi", sizes);
  const auto without = microseconds(uncached, "fresh mpi", sizes);
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    BOOST_TEST_INFO(sizes[index]);
    BOOST_TEST(with_cache[index] < 1.02 * without[index]);
  }
}

BOOST_AUTO_TEST_SUITE_END()
