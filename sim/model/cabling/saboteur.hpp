// Does to the wires that leave one node what the machine's faults ask. Its chances come from the
// seed and the node alone, so a run is the same on any number of threads.
//
// A side band is always driven, so its far end sees any loss as a failed check. Beats can vanish.
#pragma once

#include "machine/faults.hpp"
#include "model/cabling/wiring.hpp"
#include "model/random.hpp"

namespace toroid::sim {

/// Throws UsageError if a fault names a node or a link that the machine lacks.
void require_faults_fit(const Faults& faults, const torus::Shape& shape, const Wiring& wiring);

class Saboteur {
 public:
  Saboteur(const Faults& faults, const torus::Shape& shape, const Wiring& wiring, torus::NodeId id,
           std::uint64_t seed);

  [[nodiscard]] bool has_stopped(Tick now) const { return now >= stop_; }

  // Each of these may change the bits, and returns whether they arrive at all.
  [[nodiscard]] bool pass_beat(unsigned port, bool first, Beat& beat, Tick now);
  [[nodiscard]] bool pass_tree_bundle(unsigned bundle, TreeBundle& bits, Tick now);

  /// `port` is the output along whose cable the credit goes.
  void pass_credit(unsigned port, std::uint32_t& credit, Tick now);

  /// Ticks of rest to add to the beats of an output's next packet.
  [[nodiscard]] std::uint32_t draw_jitter() { return random_.below(faults_.jitter + 1); }

 private:
  /// What is to happen to the packet that an output is sending, at which of its beats.
  struct Fate {
    std::uint32_t beat = 0;
    std::uint32_t damaged_at = UINT32_MAX;
    std::uint32_t lost_from = UINT32_MAX;
  };

  /// Cables are numbered as the torus's outputs, and then the tree's links.
  struct Span {
    unsigned cable;
    Tick start;
    Tick end;
  };

  [[nodiscard]] bool happens(double chance) { return chance > 0 && random_.fraction() < chance; }
  [[nodiscard]] bool is_down(unsigned cable, Tick now) const;
  void damage(std::span<std::uint32_t> words);
  void pass_side_band(unsigned cable, std::span<std::uint32_t> words, Tick now);

  const Faults& faults_;
  Random random_;
  Tick stop_;
  std::vector<Span> outages_;
  std::array<Fate, hal::size::ports> fates_{};
};

}  // namespace toroid::sim
