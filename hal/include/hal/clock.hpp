// The machine's two clocks: the cores' cycles and the network's ticks.
#pragma once

#include <cstdint>

namespace toroid::hal {

inline constexpr std::uint64_t cycles_per_second = 850'000'000;
inline constexpr std::uint64_t cycles_per_tick = 32;

/// A 32-bit core converts each half in a few instructions, and the whole only by a library call.
[[nodiscard]] constexpr double seconds_in(std::uint64_t cycles) {
  const double high = static_cast<std::int32_t>(cycles >> 32);
  return (high * 0x1p32 + static_cast<std::uint32_t>(cycles)) / cycles_per_second;
}

}  // namespace toroid::hal
