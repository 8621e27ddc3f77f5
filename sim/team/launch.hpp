// Starts the members of a team: threads, processes on this host, or the processes of a host MPI.
#pragma once

#include <cstdint>
#include <functional>

#include "team/team.hpp"

namespace toroid::sim {

struct TeamPlan {
  unsigned members = 1;
  bool as_processes = false;  ///< For when one process cannot hold them all.
};

/// `threads` is 0 to use the host's cores where that helps. A process holds at most
/// `nodes_per_process` nodes. Throws UsageError if a launcher's processes cannot do that.
TeamPlan plan_team(std::uint32_t nodes, unsigned threads,
                   std::uint32_t nodes_per_process = UINT32_MAX);

/// Runs `member` for each, and that of the caller on its thread. If one throws, so does this.
void run_team(const TeamPlan& plan, const std::function<void(Team&)>& member);

/// The same, and returns what the caller's member did.
template <typename Member>
auto result_of_team(const TeamPlan& plan, Member member) {
  std::invoke_result_t<Member, Team&> result;
  run_team(plan, [&](Team& team) {
    auto own = member(team);
    if (team.leads() || plan.as_processes) {
      result = std::move(own);
    }
  });
  return result;
}

}  // namespace toroid::sim
