#include <fmt/format.h>

#include "support/command.hpp"

using namespace toroid::test;

namespace {

const std::string every_case =
    "barriers and_and_or broadcasts wide_operands claims a_class_of_some opposite_orders";

}  // namespace

BOOST_AUTO_TEST_SUITE(tree)

BOOST_AUTO_TEST_CASE(drivers_work_on_any_machine) {
  for (const char* machine : {"--shape 2x1x1", "--shape 5x3x2 --mesh", "--shape 3x2x1 --mode vn",
                              "--shape 4x4x2 --mode dual --map TZYX -n 23", "--shape 4x4x4 -n 5",
                              "--shape 4x2x2 --machine two-site --threads 2"}) {
    BOOST_TEST(succeeded(run(machine, "tree_drivers", every_case)), machine);
  }
}

BOOST_AUTO_TEST_CASE(idle_nodes_and_threads_change_nothing) {
  const auto stats_with = [](const std::string& options) {
    const std::string stats =
        stats_of("--shape 4x2x2 --machine two-site " + options, "tree_drivers", every_case);
    return fmt::format("{} {}", json_number(stats, "ticks"), json_text(stats, "digest"));
  };
  const std::string plain = stats_with("");
  BOOST_TEST(stats_with("--set model.skip_idle=false") == plain);
  BOOST_TEST(stats_with("--threads 2") == plain);
}

BOOST_AUTO_TEST_CASE(misuse_is_a_fault_with_its_cause) {
  BOOST_TEST(failed_saying(run("-n 4", "tree_drivers", "disagree"),
                           "the members of a class gave the tree different operations (class 0)"));
  BOOST_TEST(failed_saying(run("-n 2", "tree_drivers", "read_nothing"),
                           "a window of the tree was read when empty"));
}

BOOST_AUTO_TEST_SUITE_END()
