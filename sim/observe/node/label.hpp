// What observers know of a packet, and pass along beside it.
#pragma once

#include <cstdint>

#include "model/cabling/wires.hpp"
#include "observe/findings/findings.hpp"

namespace toroid::sim {

struct Label {
  enum class Ends : std::uint8_t { nothing, transfer, traced_message };

  /// A label must fit in a beat, so it has only the low words of its times.
  static std::uint32_t low_word(Tick tick) { return static_cast<std::uint32_t>(count_of(tick)); }
  static std::uint64_t age(std::uint32_t then, Tick now) { return low_word(now) - then; }

  [[nodiscard]] PacketId id(Tick now) const {
    return {source, Tick{count_of(now) - age(injected, now)}};
  }

  torus::NodeId source;
  std::uint32_t injected;
  std::uint32_t posted;  ///< When the DMA engine was given its descriptor.
  std::uint8_t bytes;
  std::uint8_t channel;  ///< On the last link.
  bool followed;
  Ends ends;
};

static_assert(sizeof(Label) == sizeof(Beat));

}  // namespace toroid::sim
