// Counts what one node's outputs carry and wait for, on the torus and on the tree.
#pragma once

#include "model/cabling/wires.hpp"
#include "observe/findings/counters.hpp"
#include "observe/node/levels.hpp"

namespace toroid::sim {

class LinkObserver {
 public:
  /// Returns for how many ticks the packet keeps the link busy.
  std::uint64_t packet_starts(unsigned port, unsigned channel, std::uint32_t bytes,
                              std::uint32_t slowdown, Tick now);
  void tree_beat_leaves(unsigned link, std::uint32_t slowdown, Tick now);

  /// The torus's links are numbered first, and then the tree's.
  void retries(unsigned link, Tick now);

  /// `stalled` has a bit for each channel of each output, and `queued` one for each output.
  void note_waits(std::uint32_t stalled, std::uint32_t queued, Tick now);

  void finish(const torus::Coordinates& node, const Periods& periods, Tick end, Counters& into);

 private:
  std::array<LinkCounters, hal::size::ports> links_;
  std::array<TreeLinkCounters, tree_links> tree_links_;
  Levels<hal::size::ports * hal::size::channels> stalled_channels_;
  Levels<hal::size::ports> stalled_, queued_;
  std::uint32_t last_stalled_ = 0;
};

}  // namespace toroid::sim
