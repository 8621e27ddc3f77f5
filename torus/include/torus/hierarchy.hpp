// Nested regions of a machine, such as sites and their racks, which slower links join.
#pragma once

#include <array>
#include <cstdint>

#include "hal/personality.hpp"
#include "torus/shape.hpp"

namespace toroid::torus {

/// Level 0 is the outermost. A level that is not declared has one part, and so no boundaries.
class Hierarchy {
 public:
  static constexpr unsigned levels = hal::region_levels;

  constexpr Hierarchy(const Shape& shape, const hal::RegionLevels& regions)
      : size_{shape.size}, regions_{regions} {
    Coordinates parts{1, 1, 1};
    for (unsigned level = 0; level < levels; ++level) {
      for (unsigned axis = 0; axis < axes; ++axis) {
        parts[axis] *= regions[level].parts[axis];
      }
      parts_[level] = parts;
    }
  }

  /// The levels down to `level` cut an axis into parts, which are numbered along it.
  [[nodiscard]] constexpr std::uint32_t part_of(std::uint32_t at, unsigned axis,
                                                unsigned level) const {
    return at * parts_[level][axis] / size_[axis];
  }
  [[nodiscard]] constexpr std::uint32_t start_of(std::uint32_t part, unsigned axis,
                                                 unsigned level) const {
    return (part * size_[axis] + parts_[level][axis] - 1) / parts_[level][axis];
  }

  /// Regions are numbered so that those inside any one region of an outer level are consecutive.
  [[nodiscard]] constexpr std::uint32_t region_of(const Coordinates& at, unsigned level) const {
    std::uint32_t region = 0;
    for (unsigned outer = 0; outer <= level; ++outer) {
      for (unsigned axis = axes; axis-- > 0;) {
        const std::uint32_t cut = regions_[outer].parts[axis];
        region = region * cut + part_of(at[axis], axis, outer) % cut;
      }
    }
    return region;
  }

  /// The outermost level at which two nodes are in different regions; `levels` if there is none.
  [[nodiscard]] constexpr unsigned boundary_between(const Coordinates& a,
                                                    const Coordinates& b) const {
    unsigned level = is_flat() ? levels : 0;
    while (level < levels && region_of(a, level) == region_of(b, level)) {
      ++level;
    }
    return level;
  }

  /// How many times longer a link across that boundary takes.
  [[nodiscard]] constexpr std::uint32_t slowdown_at(unsigned boundary) const {
    return boundary < levels ? regions_[boundary].slowdown : 1;
  }

  [[nodiscard]] constexpr bool is_flat() const {
    return parts_.back()[0] * parts_.back()[1] * parts_.back()[2] == 1;
  }

 private:
  Coordinates size_;
  hal::RegionLevels regions_;
  std::array<Coordinates, levels> parts_{};
};

}  // namespace toroid::torus
