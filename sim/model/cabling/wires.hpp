// The link signals between nodes: all that one node, or one partition, learns of another.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "hal/map/packets.hpp"
#include "torus/shape.hpp"

namespace toroid::sim {

template <typename Visit>
void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) {
    visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
  }
}

using Beat = std::array<std::uint32_t, hal::size::beat_bytes / sizeof(std::uint32_t)>;

/// Of a packet on a link: header and payload fill whole chunks of two, and the trailer follows.
[[nodiscard]] constexpr std::uint32_t beats_of(std::uint32_t payload_bytes) {
  return (payload_bytes + hal::size::beat_bytes + 31) / 32 * 2 + 1;
}

/// A node's tree links are its children and then its parent.
inline constexpr std::uint8_t tree_children = 2;
inline constexpr std::uint8_t tree_parent = tree_children;
inline constexpr std::uint8_t tree_links = tree_children + 1;

/// Each link has a bundle of wires for beats, and after those come the bundles of the side bands.
inline constexpr unsigned tree_bundles = 2 * tree_links;
inline constexpr unsigned tree_beat_words = 11;
inline constexpr unsigned tree_band_words = 6;
inline constexpr unsigned pieces_per_bundle = 3;
using TreeBundle = std::array<Beat, pieces_per_bundle>;

/// What a node will find on its link pins at one clock edge. Indexed by direction of travel.
struct Inbox {
  std::uint8_t beats_valid = 0;
  std::uint8_t beats_first = 0;
  std::uint8_t credits_valid = 0;
  std::uint8_t tree_valid = 0;
  std::array<std::uint32_t, hal::size::ports> credits{};
  std::array<Beat, hal::size::ports> beats{};
  std::array<TreeBundle, tree_bundles> tree{};
};

enum class Wire : std::uint8_t { beat, first_beat, credit, tree, label };

/// What is on its way to another partition. A credit is in word 0. For the tree, `port` numbers the
/// pieces of its bundles.
struct Signal {
  torus::NodeId to;
  std::uint8_t port;
  Wire wire;
  Beat bits;
};

}  // namespace toroid::sim
