// The link signals between nodes: all that one node, or one partition, learns of another.
#pragma once

#include <array>
#include <cstdint>

#include "hal/map/packets.hpp"
#include "torus/shape.hpp"

namespace toroid::sim {

using Beat = std::array<std::uint32_t, hal::size::beat_bytes / sizeof(std::uint32_t)>;

/// What a node will find on its link pins at one clock edge. Indexed by direction of travel.
struct Inbox {
  std::uint8_t beats_valid = 0;
  std::uint8_t credits_valid = 0;
  std::array<std::uint32_t, hal::size::ports> credits{};
  std::array<Beat, hal::size::ports> beats{};
};

/// A beat, or a credit in word 0, on its way to another partition.
struct Signal {
  torus::NodeId to;
  std::uint8_t port;
  bool is_credit;
  Beat bits;
};

}  // namespace toroid::sim
