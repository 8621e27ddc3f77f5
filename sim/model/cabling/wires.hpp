// The link signals between nodes: all that one node, or one partition, learns of another.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "hal/map/packets.hpp"
#include "torus/shape.hpp"

namespace toroid::sim {

/// The places of a mask's bits, for a loop.
struct SetBits {
  [[nodiscard]] SetBits begin() const { return *this; }
  [[nodiscard]] static SetBits end() { return {}; }
  unsigned operator*() const { return static_cast<unsigned>(std::countr_zero(rest)); }
  void operator++() { rest &= rest - 1; }
  friend bool operator==(SetBits, SetBits) = default;

  unsigned rest = 0;
};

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

/// Which of a node's inputs, or of its outputs, carry something. Each member has a bit for each
/// direction of travel, or for each of the tree's bundles.
struct alignas(std::uint32_t) LiveWires {
  std::uint8_t beats = 0;
  std::uint8_t headers = 0;  ///< Those beats that begin a packet.
  std::uint8_t credits = 0;
  std::uint8_t tree = 0;
};

/// What a node will find on those of its inputs that are live at one clock edge.
struct alignas(64) Inbox {
  std::array<Beat, hal::size::ports> beats{};
  std::array<std::uint32_t, hal::size::ports> credits{};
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
