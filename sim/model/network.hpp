// The machine's network, as one member of a team runs it. A signal takes a tick to cross a link, so
// the partitions step together and meet once a tick.
#pragma once

#include "model/partition.hpp"

namespace toroid::sim {

/// What the partitions tell each other at every tick.
struct Outlook {
  Tick next_action = Tick::never;
  std::int64_t packets_out = 0;  ///< Injected less delivered, for a workload that counts them.
  bool must_stop = false;
  bool has_output = false;
  bool network_busy = false;

  Outlook& operator+=(const Outlook& other);
};

/// Whatever gives a partition its work: ranks, or synthetic traffic.
class Workload : public Fittings {
 public:
  /// Runs between the edge `now` and the next.
  virtual Outlook act(Tick now) = 0;

  /// Names the next tick at which any member must act, from the sum of their outlooks. Every member
  /// must name the same. The run ends when that is never and the network is idle, or on `stop()`.
  virtual Tick next_action(Tick /*now*/, const Outlook& all) { return all.next_action; }

 protected:
  ~Workload() = default;
};

class Network {
 public:
  Network(const Blueprint& blueprint, Team& team, Workload& workload, Probes* probes = nullptr)
      : blueprint_{blueprint},
        team_{team},
        workload_{workload},
        partition_{blueprint, team, workload, probes} {}

  [[nodiscard]] const torus::Shape& shape() const { return blueprint_.shape; }
  [[nodiscard]] Team& team() { return team_; }
  [[nodiscard]] Partition& partition() { return partition_; }

  /// Links are numbered as the torus's outputs, and then the tree's.
  [[nodiscard]] torus::Coordinates far_end_of(torus::NodeId id, unsigned link) const;

  /// In this member's nodes. It ends the run.
  [[nodiscard]] bool failed_an_assertion() const {
    return blueprint_.machine.assertions && partition_.assertion_failed();
  }

  // Every member calls these at once.

  /// Returns the last tick.
  Tick run();
  void stop() { stopped_ = true; }
  [[nodiscard]] Tally tally() { return team_.sum(partition_.tally()); }

 private:
  Outlook meet(const Outlook& own, Tick now);

  const Blueprint& blueprint_;
  Team& team_;
  Workload& workload_;
  Partition partition_;
  bool stopped_ = false;
};

std::string assertion_text(Tick when);

}  // namespace toroid::sim
