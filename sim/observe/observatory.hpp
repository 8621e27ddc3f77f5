// The observers of one process. Each is made when it is first needed, and is touched only by the
// partition that owns its node, so there is nothing to lock.
#pragma once

#include <memory>
#include <vector>

#include "observe/node_observer.hpp"
#include "observe/rank_observer.hpp"

namespace toroid::sim {

class Observatory {
 public:
  explicit Observatory(Scope scope);

  [[nodiscard]] const Scope& scope() const { return scope_; }

  /// Null if nothing is wanted of that node, or rank.
  Probe* probe_of(torus::NodeId id);
  RankObserver* observer_of(torus::Rank rank);

  /// Once, after the last tick, which must be the same in every process.
  Findings finish(Tick end);

 private:
  Scope scope_;
  std::vector<std::unique_ptr<NodeObserver>> nodes_;
  std::vector<std::unique_ptr<RankObserver>> ranks_;
};

/// For a `Blueprint`. There may be no observatory.
inline auto probes_of(Observatory* observatory) {
  return [observatory](torus::NodeId id) {
    return observatory != nullptr ? observatory->probe_of(id) : nullptr;
  };
}

}  // namespace toroid::sim
