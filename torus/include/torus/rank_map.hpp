// Which core of which node runs each rank.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "hal/personality.hpp"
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

/// An order of axes is arithmetic, and takes the same few words on a machine of any size. Any other
/// map is a table that the kernel keeps: the number of each rank's place, then the ranks by place.
class RankMap {
 public:
  explicit RankMap(const hal::Personality& personality)
      : RankMap{{personality.size},
                personality.ranks_per_node,
                personality.axis_order,
                // NOLINTNEXTLINE(performance-no-int-to-ptr)
                {reinterpret_cast<const std::uint32_t*>(
                     static_cast<std::uintptr_t>(personality.place_table)),
                 personality.place_table != 0 ? 2 * personality.ranks : 0}} {}

  constexpr RankMap(const Shape& shape, std::uint32_t ranks_per_node, const AxisOrder& order,
                    std::span<const std::uint32_t> table = {})
      : size_{shape.size[0], shape.size[1], shape.size[2], ranks_per_node},
        numbers_{table.first(table.size() / 2)},
        by_place_{table.last(table.size() / 2)} {
    std::uint32_t stride = 1;
    for (const std::uint32_t axis : order) {
      stride_[axis] = stride;
      stride *= size_[axis];
    }
  }

  [[nodiscard]] static constexpr std::uint32_t number_of(const Shape& shape, const Place& place) {
    return index_of(shape.node_at(place.node)) + shape.nodes() * place.core;
  }

  [[nodiscard]] static constexpr Place place_numbered(const Shape& shape, std::uint32_t number) {
    return {shape.coordinates_of(NodeId{number % shape.nodes()}), number / shape.nodes()};
  }

  [[nodiscard, gnu::noinline]] constexpr Place place_of(Rank rank) const {
    if (!numbers_.empty()) {
      return place_numbered(shape(), numbers_[index_of(rank)]);
    }
    const auto along = [&](unsigned axis) { return index_of(rank) / stride_[axis] % size_[axis]; };
    return {{along(0), along(1), along(2)}, along(axes)};
  }

  /// In a partly filled machine, the result may be past the last rank.
  [[nodiscard, gnu::noinline]] constexpr Rank rank_at(const Place& place) const {
    if (!numbers_.empty()) {
      return look_up(number_of(shape(), place));
    }
    return Rank{place.node[0] * stride_[0] + place.node[1] * stride_[1] +
                place.node[2] * stride_[2] + place.core * stride_[axes]};
  }

 private:
  [[nodiscard]] constexpr Shape shape() const { return {{size_[0], size_[1], size_[2]}}; }

  [[nodiscard]] constexpr Rank look_up(std::uint32_t number) const {
    const auto found = std::ranges::lower_bound(by_place_, number, {},
                                                [&](std::uint32_t rank) { return numbers_[rank]; });
    return Rank{found != by_place_.end() && numbers_[*found] == number ? *found : UINT32_MAX};
  }

  std::array<std::uint32_t, axes + 1> size_;
  std::array<std::uint32_t, axes + 1> stride_{};
  std::span<const std::uint32_t> numbers_, by_place_;
};

}  // namespace toroid::torus
