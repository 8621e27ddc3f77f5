// The observers of one process. Each is made when it is first needed, and is touched only by the
// partition that owns its node.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "observe/node/node_observer.hpp"
#include "observe/rank_observer.hpp"
#include "team/team.hpp"

namespace toroid::sim {

class Observatory final : public Probes {
 public:
  explicit Observatory(Scope scope);

  [[nodiscard]] const Scope& scope() const { return scope_; }

  /// Null if nothing is wanted of that node, or rank.
  Probe* probe_for(torus::NodeId id, unsigned member) override;
  RankObserver* observer_of(torus::Rank rank);

  /// After a run in several processes, brings the others' findings to the leader's.
  void gather(Team& team, Tick end);

  /// Once, after the last tick.
  Findings finish(Tick end);

 private:
  Scope scope_;
  std::vector<std::unique_ptr<NodeObserver>> nodes_;
  std::vector<std::unique_ptr<RankObserver>> ranks_;
  std::mutex adding_members_;
  std::map<unsigned, Latencies> latencies_;  // for each member
  Findings gathered_;
};

}  // namespace toroid::sim
