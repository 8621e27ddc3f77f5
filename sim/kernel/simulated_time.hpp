// What POSIX's clocks read, and how long a sleep lasts, in a core's cycles.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <numeric>

#include "hal/clock.hpp"

namespace toroid::sim {

inline constexpr std::int64_t billion = 1'000'000'000;

namespace detail {
inline constexpr std::int64_t common = std::gcd(billion, std::int64_t{hal::cycles_per_second});
inline constexpr std::int64_t cycles_part = std::int64_t{hal::cycles_per_second} / common;
inline constexpr std::int64_t nanoseconds_part = billion / common;
}  // namespace detail

/// In nanoseconds.
[[nodiscard]] constexpr std::int64_t reading_of(clockid_t clock, std::uint64_t cycles) {
  // Every job starts at the first instant of 2008, so that one seeded by the time is repeatable.
  constexpr std::int64_t job_start = 1'199'145'600 * billion;
  return (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ? job_start : 0) +
         static_cast<std::int64_t>(cycles) * detail::nanoseconds_part / detail::cycles_part;
}

/// Rounded up. A span that is negative takes none.
[[nodiscard]] constexpr std::uint64_t cycles_in(std::int64_t seconds, std::int64_t nanoseconds) {
  // Keeps the arithmetic from overflowing: about three years.
  constexpr std::int64_t longest_seconds = 100'000'000;
  const std::int64_t span = std::max<std::int64_t>(
      std::clamp(seconds, std::int64_t{-1}, longest_seconds) * billion + nanoseconds, 0);
  return static_cast<std::uint64_t>((span * detail::cycles_part + detail::nanoseconds_part - 1) /
                                    detail::nanoseconds_part);
}

}  // namespace toroid::sim
