// Tells when a job can make no more progress, and explains why.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "job/core.hpp"
#include "model/network.hpp"

namespace toroid::sim {

using Cores = std::span<const std::unique_ptr<Core>>;

/// Ranks that sleep with nothing to wake them just leave the machine idle. This finds the other
/// kind of hang, in which some keep polling.
class PollWatch {
 public:
  /// However slowly a rank polls, it is given this many tries.
  static constexpr std::uint64_t least_polls = 200'000;

  explicit PollWatch(double span_seconds);

  /// Every member calls it at each tick that is simulated. It looks at the ranks only now and then.
  [[nodiscard]] bool sees_hang(Tick now, Cores cores, Network& network) {
    return now >= next_look_ && look(now, cores, network);
  }

  [[nodiscard]] Tick next_look() const { return next_look_; }

 private:
  bool look(Tick now, Cores cores, Network& network);

  std::uint64_t span_;
  Tick next_look_;
  Tick last_motion_{};
  Tally seen_;
};

/// Lines that say which ranks wait in which call, and what the network holds. Every member calls
/// it, and the leader has the whole answer.
std::vector<std::string> explain_hang(Cores cores, Network& network);

/// "rank 3", or "ranks 0-2, 5". The ranks must be in order.
std::string ranks_text(std::span<const std::uint32_t> ranks);

}  // namespace toroid::sim
