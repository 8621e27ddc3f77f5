// The model as a library: runs a function of the caller's on every rank of a machine.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace toroid {

/// Each member is the option of `toroid run` that has its name.
struct RunOptions {
  std::string shape = "2x2x2";
  std::uint32_t ranks = 0;  ///< 0 fills the machine.
  std::string mode{};
  bool mesh = false;
  std::string map{};
  std::string machine = "bgp";
  std::vector<std::string> set{};
  std::vector<std::string> fault{};
  std::uint64_t seed = 1;
};

struct RunResult {
  int status = 0;
  std::string
      complaints;  ///< Why the status is not 0: a crash, an exception, a deadlock and so on.
  std::uint64_t ticks = 0;
  double seconds = 0;  ///< Simulated.
  std::uint64_t digest = 0;
};

/// Each rank calls `on_rank` on a stack of its own, and may use MPI or DCMF from start-up to
/// shut-down. Ranks take turns on the calling thread, so they share its variables with no lock.
/// Only the firmware's work costs simulated time. Throws std::runtime_error if an option is bad.
[[gnu::visibility("default")]] RunResult run_on_ranks(const RunOptions& options,
                                                      const std::function<void()>& on_rank);

}  // namespace toroid
