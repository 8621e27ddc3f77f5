// The whole machine's network: partitions that step together, a thread for each.
#pragma once

#include <memory>
#include <vector>

#include "model/partition.hpp"

namespace toroid::sim {

/// Whatever gives the network its work: ranks, or synthetic traffic.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// Runs on a partition's thread, between the edge `now` and the next.
  virtual void act(unsigned partition, Tick now) = 0;

  /// Runs while every partition stands still. It names the next tick at which it must act, or
  /// `Tick::never`. The run ends when that is never and the network is idle, or on `stop()`.
  virtual Tick next_action(Tick now, bool network_busy) = 0;
};

class Network {
 public:
  /// Throws UsageError if the machine would not fit in memory.
  Network(Blueprint blueprint, unsigned threads);

  [[nodiscard]] const torus::Shape& shape() const { return blueprint_.shape; }
  [[nodiscard]] unsigned partitions() const { return static_cast<unsigned>(partitions_.size()); }
  [[nodiscard]] unsigned partition_of(torus::NodeId id) const;
  Partition& owner_of(torus::NodeId id) { return *partitions_[partition_of(id)]; }

  /// Links are numbered as the torus's outputs, and then the tree's.
  [[nodiscard]] torus::Coordinates far_end_of(torus::NodeId id, unsigned link) const;

  /// Returns the last tick. Throws if an assertion in the RTL fails.
  Tick run(Workload& workload);

  /// For `Workload::next_action`.
  void stop() { stopped_ = true; }

  [[nodiscard]] Tally tally() const;

 private:
  void step(unsigned index, Workload& workload);
  void move_on(Workload& workload);
  void run_on_threads(Workload& workload);

  Blueprint blueprint_;
  Wiring wiring_;
  std::uint32_t nodes_per_partition_;
  std::vector<std::unique_ptr<Partition>> partitions_;
  Tick now_{};
  bool signals_in_flight_ = false;
  bool stopped_ = false;
};

}  // namespace toroid::sim
