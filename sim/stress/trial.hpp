// One case of `toroid stress`: a machine, its faults and a program, all drawn from one seed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace toroid::sim {

struct Trial {
  std::vector<std::string> options;  ///< Of `toroid run`.
  std::string program;               ///< One of the tests' own, which checks its results itself.
  std::vector<std::string> arguments;

  /// If something dies in mid-run, the job may end with an error that has all of these in it.
  std::vector<std::string> casualty;
};

Trial draw_trial(std::uint64_t seed);

}  // namespace toroid::sim
