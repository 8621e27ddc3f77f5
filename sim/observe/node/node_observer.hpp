// Reads one node's pins at each edge, and follows each packet through its router.
#pragma once

#include <memory>

#include "model/node/probe.hpp"
#include "observe/node/group_observer.hpp"
#include "observe/node/link_observer.hpp"
#include "observe/node/wave_log.hpp"

namespace toroid::sim {

class alignas(64) NodeObserver final : public Probe {
 public:
  /// The nodes of a partition add to the same latencies.
  NodeObserver(const Scope& scope, torus::NodeId id, Latencies& latencies);

  void note_edge(const Pins& pins, Tick now) override;
  void memory_stalls(MemoryPort port, Tick now) override;
  void label_arrives(unsigned port, const Beat& label, Tick when) override;
  [[nodiscard]] Beat label_at(unsigned port) const override { return labels_[port]; }

  /// Everything but the groups, which go with their ranks and are finished after this.
  void finish(const Periods& periods, Tick end, Findings& into);
  GroupObserver& group(unsigned number);

 private:
  struct Events;

  static constexpr unsigned link_queues = hal::size::ports * hal::size::channels;
  static constexpr unsigned queues = link_queues + hal::size::lanes;

  /// What is in one slot of the router's buffer.
  struct Stay {
    Label label;
    Tick arrived;
  };

  void note_register_write(const Pins& pins, Tick now);
  void note_events(const Pins& pins, Tick now);
  void note_injection(const Pins& pins, const Events& events, Tick now);
  void note_departures(const Pins& pins, const Events& events, Tick now);
  void note_delivery(const Pins& pins, const Stay& stay, Tick now);
  void note_waits(std::uint32_t waits, Tick now);

  void note_tree_and_retries(const Pins& pins, Tick now);
  void note_full_fifos(std::uint32_t groups, Tick now);
  void admit(unsigned queue, const Label& label, Tick when);
  void note_hop(const Stay& stay, unsigned output, std::uint64_t ticks_on_link, Tick now);

  std::uint32_t waits_ = 0;
  std::unique_ptr<WaveRecorder> waves_;
  const Scope& scope_;
  Latencies& latencies_;
  torus::NodeId id_;
  torus::Coordinates at_;
  std::array<std::unique_ptr<GroupObserver>, hal::size::groups> groups_;
  std::array<Beat, hal::size::ports> labels_{};
  std::array<std::uint8_t, queues> tails_{};
  std::array<Stay, queues * hal::size::slots> stays_{};
  LinkObserver links_;

  std::uint32_t full_groups_ = 0;
  Levels<hal::size::groups> full_fifos_;
  Series reads_stalled_, writes_stalled_;

  EventLog<HopEvent> hops_;
};

}  // namespace toroid::sim
