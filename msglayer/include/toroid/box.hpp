// A range of indices on each of three axes.
#pragma once

#include <array>
#include <cstddef>

namespace toroid::shared {

inline constexpr std::size_t most_axes = 3;

/// From `first` up to, but not including, `end`. The default is an axis that is not in use.
struct Range {
  int first = 0;
  int end = 1;

  [[nodiscard]] constexpr int size() const { return end > first ? end - first : 0; }

  friend constexpr bool operator==(const Range&, const Range&) = default;
};

struct Box {
  constexpr Box() = default;
  constexpr explicit Box(Range x, Range y = {}, Range z = {}) : ranges{x, y, z} {}

  [[nodiscard]] static constexpr Box nothing() { return Box{{0, 0}}; }

  [[nodiscard]] constexpr Range& operator[](std::size_t axis) { return ranges[axis]; }
  [[nodiscard]] constexpr const Range& operator[](std::size_t axis) const { return ranges[axis]; }

  [[nodiscard]] constexpr bool empty() const {
    // One of these differences is negative if so, and a single test is quicker than three.
    return ((ranges[0].end - ranges[0].first - 1) | (ranges[1].end - ranges[1].first - 1) |
            (ranges[2].end - ranges[2].first - 1)) < 0;
  }

  [[nodiscard]] constexpr std::size_t size() const {
    return static_cast<std::size_t>(ranges[0].size()) * static_cast<std::size_t>(ranges[1].size()) *
           static_cast<std::size_t>(ranges[2].size());
  }

  /// What two boxes have in common.
  [[nodiscard]] friend constexpr Box operator&(const Box& a, const Box& b) {
    const auto both = [](Range x, Range y) {
      return Range{x.first > y.first ? x.first : y.first, x.end < y.end ? x.end : y.end};
    };
    return Box{both(a[0], b[0]), both(a[1], b[1]), both(a[2], b[2])};
  }

  friend constexpr bool operator==(const Box&, const Box&) = default;

  std::array<Range, most_axes> ranges{};
};

}  // namespace toroid::shared
