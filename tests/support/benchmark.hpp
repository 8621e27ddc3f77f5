// Runs the programs of bench/, and reads their times.
#pragma once

#include <sstream>
#include <vector>

#include "support/command.hpp"

namespace toroid::test {

/// The simulated time of one message of each size, from point_to_point.c.
inline std::vector<double> microseconds(const std::string& options, std::string test,
                                        const std::vector<int>& sizes,
                                        Target target = chosen_target()) {
  for (const int size : sizes) {
    test += " " + std::to_string(size);
  }
  const Outcome outcome = run(options, "../bench/point_to_point", test, target);
  BOOST_REQUIRE(succeeded(outcome));

  std::vector<double> times;
  std::istringstream lines{outcome.output};
  for (double size = 0, time = 0; lines >> size >> time;) {
    times.push_back(time);
  }
  BOOST_REQUIRE(times.size() == sizes.size());
  return times;
}

/// The simulated microseconds of one of the studies in topology.cpp.
inline double time_of_study(const std::string& options, const std::string& study) {
  const Outcome outcome = run(options, "../bench/topology", study);
  BOOST_REQUIRE(succeeded(outcome));
  return std::stod(outcome.output);
}

}  // namespace toroid::test
