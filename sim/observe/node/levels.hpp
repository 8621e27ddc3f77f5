// Times conditions that hold from one edge until some later one. An idle node has no edges, so a
// condition cannot be counted a tick at a time.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "model/cabling/wires.hpp"
#include "model/tick.hpp"

namespace toroid::sim {

template <unsigned Count>
class Levels {
 public:
  /// Bit n is condition n. It calls `held(n, since)` for each that has just ended.
  template <typename Held>
  void set(std::uint32_t levels, Tick now, Held held) {
    for (const unsigned bit : SetBits{levels ^ std::exchange(levels_, levels)}) {
      if ((levels >> bit & 1) != 0) {
        since_[bit] = now;
      } else {
        held(bit, since_[bit]);
      }
    }
  }

 private:
  std::uint32_t levels_ = 0;
  std::array<Tick, Count> since_{};
};

}  // namespace toroid::sim
