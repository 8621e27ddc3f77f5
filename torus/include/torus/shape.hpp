// The geometry of a machine: where nodes are, and which are joined.
#pragma once

#include <array>
#include <cstdint>

namespace toroid::torus {

inline constexpr unsigned axes = 3;

/// A header has 8 bits for each coordinate.
inline constexpr std::uint32_t longest_axis = 256;

using Coordinates = std::array<std::uint32_t, axes>;

/// A node's place in X-fastest order.
enum class NodeId : std::uint32_t {};

/// Numbered as the router's ports and the hint bits are.
enum class Direction : std::uint8_t { plus_x, minus_x, plus_y, minus_y, plus_z, minus_z };

inline constexpr std::array<Direction, 6> directions{Direction::plus_x, Direction::minus_x,
                                                     Direction::plus_y, Direction::minus_y,
                                                     Direction::plus_z, Direction::minus_z};

[[nodiscard]] constexpr unsigned index_of(Direction way) { return static_cast<unsigned>(way); }
[[nodiscard]] constexpr unsigned index_of(NodeId node) { return static_cast<unsigned>(node); }
[[nodiscard]] constexpr unsigned axis_of(Direction way) { return index_of(way) / 2; }
[[nodiscard]] constexpr bool is_plus(Direction way) { return index_of(way) % 2 == 0; }

[[nodiscard]] constexpr Direction direction_along(unsigned axis, bool plus) {
  return static_cast<Direction>(2 * axis + (plus ? 0 : 1));
}

[[nodiscard]] constexpr Direction opposite(Direction way) {
  return direction_along(axis_of(way), !is_plus(way));
}

struct Shape {
  Coordinates size{1, 1, 1};
  bool wraps = true;

  [[nodiscard]] constexpr std::uint32_t nodes() const { return size[0] * size[1] * size[2]; }

  [[nodiscard]] constexpr bool contains(const Coordinates& at) const {
    return at[0] < size[0] && at[1] < size[1] && at[2] < size[2];
  }

  [[nodiscard]] constexpr NodeId node_at(const Coordinates& at) const {
    return NodeId{at[0] + size[0] * (at[1] + size[1] * at[2])};
  }

  [[nodiscard]] constexpr Coordinates coordinates_of(NodeId node) const {
    const std::uint32_t index = index_of(node);
    return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
  }

  /// On a torus, an axis of two nodes joins them twice and an axis of one has no links.
  [[nodiscard]] constexpr bool has_link(const Coordinates& at, Direction way) const {
    const unsigned axis = axis_of(way);
    const bool at_edge = at[axis] == (is_plus(way) ? size[axis] - 1 : 0);
    return !at_edge || (wraps && size[axis] > 1);
  }

  [[nodiscard]] constexpr Coordinates neighbour(Coordinates at, Direction way) const {
    const unsigned axis = axis_of(way);
    at[axis] = (at[axis] + (is_plus(way) ? 1 : size[axis] - 1)) % size[axis];
    return at;
  }

  /// The way that a router sends a packet with no hints along an axis on which the nodes differ.
  [[nodiscard]] constexpr Direction way_along(unsigned axis, const Coordinates& from,
                                              const Coordinates& to) const {
    if (!wraps) {
      return direction_along(axis, to[axis] > from[axis]);
    }
    const std::uint32_t ahead = (to[axis] + size[axis] - from[axis]) % size[axis];
    return direction_along(axis, 2 * ahead + from[axis] % 2 <= size[axis]);
  }

  /// The first hop of the deterministic route between two different nodes.
  [[nodiscard]] constexpr Direction first_hop(const Coordinates& from,
                                              const Coordinates& to) const {
    unsigned axis = 0;
    while (axis + 1 < axes && from[axis] == to[axis]) {
      ++axis;
    }
    return way_along(axis, from, to);
  }
};

}  // namespace toroid::torus
