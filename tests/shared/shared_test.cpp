#include <sstream>

#include "support/command.hpp"

using namespace toroid::test;

namespace {

struct Result {
  std::string checksum;
  double microseconds = 0;
};

Result result_of(const std::string& program, const std::string& arguments) {
  const Outcome outcome = run("--shape 4x2x2", program, arguments);
  BOOST_TEST(succeeded(outcome));
  Result result;
  std::string word;
  std::istringstream{outcome.output} >> word >> result.checksum >> word >> result.microseconds;
  return result;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(shared_variables)

BOOST_AUTO_TEST_CASE(random_phases_agree_with_a_plain_copy) {
  for (const std::string options :
       {"-n 1", "-n 5", "-n 12 --mode vn --set firmware.eager_limit=64", "-n 4 --machine paged"}) {
    BOOST_TEST(succeeded(run(options, "shared_arrays", "random")));
  }
}

BOOST_AUTO_TEST_CASE(only_stale_data_move_and_computing_overlaps_them) {
  BOOST_TEST(succeeded(run("-n 4", "shared_arrays", "stale isolated overlap")));
}

BOOST_AUTO_TEST_CASE(errors_name_the_phase_and_the_array) {
  BOOST_TEST(failed_saying(
      run("-n 4", "shared_arrays", "two_writers"),
      R"(phase "clash": ranks 1 and 3 both write [4, 5) x [2, 3) x [0, 1) of "field")"));
  BOOST_TEST(
      failed_saying(run("-n 2", "shared_arrays", "out_of_range"),
                    R"(phase "beyond", array "line": the declared range is not inside the array)"));
}

BOOST_AUTO_TEST_CASE(the_examples_keep_up_with_hand_written_mpi) {
  for (const auto& [name, arguments] :
       {std::pair{"stencil", "32 20"}, std::pair{"matrix_product", "16 1024 6"}}) {
    const Result shared = result_of(std::string{"../examples/"} + name, arguments);
    const Result by_hand = result_of(std::string{"../bench/"} + name + "_by_hand", arguments);
    BOOST_TEST(shared.checksum == by_hand.checksum);
    BOOST_TEST(shared.microseconds <= 1.1 * by_hand.microseconds);
  }
}

BOOST_AUTO_TEST_SUITE_END()
