// Chooses a collective's algorithm: the one that a table of fitted costs says is quickest. It uses
// only what all members know alike, so they all choose alike.
#pragma once

#include <array>

#include "collectives/reduction.hpp"
#include "collectives/team.hpp"

namespace toroid::msg {

/// What a collective is asked to do.
struct Workload {
  CollectiveKind kind;
  std::size_t bytes;  ///< Of the whole message, or of each block.
  std::uint32_t root = 0;
  const Reduction* reduction = nullptr;
  bool is_regular = true;  ///< All blocks are alike.
};

/// A broadcast this short goes down a multilevel tree whole.
inline constexpr std::size_t longest_relayed = 2048;

[[nodiscard]] bool can_serve(Algorithm algorithm, Team& team, const Workload& workload);

/// What an algorithm's time is taken to be a weighted sum of. bench/collectives fits the weights.
using CostTerms = std::array<float, 12>;
[[nodiscard]] CostTerms cost_terms(Algorithm algorithm, Team& team, const Workload& workload);

/// `preferred`, or else the machine description's forced choice, stands if it can serve.
[[nodiscard]] Algorithm decide(Team& team, const Workload& workload, Algorithm preferred);

/// The same, but it remembers the last answer.
[[nodiscard]] inline Algorithm choose(Team& team, const Workload& workload, Algorithm preferred) {
  const std::uint32_t circumstances = workload.root << 8 |
                                      static_cast<unsigned>(workload.is_regular) << 4 |
                                      static_cast<unsigned>(preferred);
  std::uint32_t operation = 0;
  if (const Reduction* const reduction = workload.reduction) {
    operation =
        static_cast<unsigned>(reduction->element) << 4 | static_cast<unsigned>(reduction->op);
    if (reduction->user != nullptr) [[unlikely]] {
      operation = static_cast<std::uint32_t>(reduction->count) << 11 |
                  (reduction->commutes() ? 0x600 : 0x400);
    }
  }
  Team::Decision& last = team.decisions[static_cast<unsigned>(workload.kind)];
  if (!hal::all_zero(last.bytes ^ workload.bytes, last.circumstances ^ circumstances,
                     last.operation ^ operation)) {
    last = {workload.bytes, circumstances, operation, decide(team, workload, preferred)};
  }
  return last.algorithm;
}

}  // namespace toroid::msg
