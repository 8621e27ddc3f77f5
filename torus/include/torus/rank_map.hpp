// Which core of which node runs each rank.
#pragma once

#include <array>
#include <cstdint>

#include "torus/shape.hpp"

namespace toroid::torus {

enum class Rank : std::uint32_t {};

[[nodiscard]] constexpr std::uint32_t index_of(Rank rank) {
  return static_cast<std::uint32_t>(rank);
}

struct Place {
  Coordinates node;
  std::uint32_t core;

  friend constexpr bool operator==(const Place&, const Place&) = default;
};

/// X, Y, Z and the core (0 to 3), from the one that varies fastest with rank to the slowest.
using AxisOrder = std::array<std::uint32_t, axes + 1>;

/// Arithmetic only, so it takes the same few words on a machine of any size.
class RankMap {
 public:
  constexpr RankMap(const Shape& shape, std::uint32_t ranks_per_node, const AxisOrder& order)
      : size_{shape.size[0], shape.size[1], shape.size[2], ranks_per_node} {
    std::uint32_t stride = 1;
    for (const std::uint32_t axis : order) {
      stride_[axis] = stride;
      stride *= size_[axis];
    }
  }

  [[nodiscard]] constexpr Place place_of(Rank rank) const {
    const auto along = [&](unsigned axis) { return index_of(rank) / stride_[axis] % size_[axis]; };
    return {{along(0), along(1), along(2)}, along(axes)};
  }

  /// In a partly filled machine, the result may be past the last rank.
  [[nodiscard]] constexpr Rank rank_at(const Place& place) const {
    return Rank{place.node[0] * stride_[0] + place.node[1] * stride_[1] +
                place.node[2] * stride_[2] + place.core * stride_[axes]};
  }

 private:
  std::array<std::uint32_t, axes + 1> size_;
  std::array<std::uint32_t, axes + 1> stride_{};
};

}  // namespace toroid::torus
