// What injection and reception FIFOs have in common: a ring in memory, and its registers.
#pragma once

#include <cstdint>

#include "hal/hal.hpp"

namespace toroid::dma {

/// Counts slots from the start and wraps, as the hardware's head and tail do.
using RingIndex = std::uint16_t;

[[nodiscard]] constexpr RingIndex distance(RingIndex from, RingIndex to) {
  return static_cast<RingIndex>(to - from);
}

struct RingShape {
  std::uint32_t slots;  ///< A power of two.
  RingIndex start = 0;
};

/// Allocates a ring, hands it to the hardware and returns its memory, which is never freed.
void* open_ring(std::uint32_t block, unsigned unit, const RingShape& shape,
                std::uint32_t slot_bytes, unsigned lane);

}  // namespace toroid::dma
