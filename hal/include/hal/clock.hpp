// The machine's two clocks: the cores' cycles and the network's ticks.
#pragma once

#include <cstdint>

namespace toroid::hal {

inline constexpr std::uint64_t cycles_per_second = 850'000'000;
inline constexpr std::uint64_t cycles_per_tick = 32;

}  // namespace toroid::hal
