// Simulated time, as the network counts it.
#pragma once

#include <cstdint>
#include <limits>

#include "hal/clock.hpp"

namespace toroid::sim {

enum class Tick : std::uint64_t { never = std::numeric_limits<std::uint64_t>::max() };

[[nodiscard]] constexpr std::uint64_t count_of(Tick tick) {
  return static_cast<std::uint64_t>(tick);
}
[[nodiscard]] constexpr Tick operator+(Tick tick, std::uint64_t span) {
  return Tick{count_of(tick) + span};
}
[[nodiscard]] constexpr std::uint64_t operator-(Tick end, Tick start) {
  return count_of(end) - count_of(start);
}

[[nodiscard]] constexpr double seconds_at(Tick tick) {
  return static_cast<double>(count_of(tick) * hal::cycles_per_tick) / hal::cycles_per_second;
}

}  // namespace toroid::sim
