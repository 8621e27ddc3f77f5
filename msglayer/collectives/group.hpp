// The ranks that take part in a collective, numbered from 0.
#pragma once

#include <cstdint>

#include "torus/rank_map.hpp"

namespace toroid::msg {

/// A run of consecutive ranks.
struct Group {
  torus::Rank first;
  std::uint32_t size;
  std::uint32_t self;

  [[nodiscard]] constexpr torus::Rank rank_of(std::uint32_t member) const {
    return torus::Rank{torus::index_of(first) + member};
  }

  /// The member `steps` further round a ring of all of them, or that many before.
  [[nodiscard]] constexpr std::uint32_t after(std::uint32_t member, std::uint32_t steps) const {
    return (member + steps) % size;
  }
  [[nodiscard]] constexpr std::uint32_t before(std::uint32_t member, std::uint32_t steps) const {
    return (member + size - steps) % size;
  }
};

}  // namespace toroid::msg
