// What the kernel tells a rank about itself and its machine.
#pragma once

#include <array>
#include <cstdint>

namespace toroid::hal {

/// Sizes and thresholds of the firmware. Every rank of a job has the same.
struct Tuning {
  std::uint32_t injection_slots = 16;
  std::uint32_t reception_slots = 64;
  std::uint32_t remote_get_slots = 16;
  std::uint32_t counters = 32;
  std::uint32_t first_index = 0;
  std::uint32_t short_limit = 240;
  std::uint32_t eager_limit = 8192;
  std::uint32_t unexpected_kib = 16384;
};

struct Personality {
  std::uint32_t rank;
  std::uint32_t ranks;
  std::uint32_t ranks_per_node;
  std::array<std::uint32_t, 3> size;
  std::array<std::uint32_t, 4> axis_order;
  bool wraps;
  Tuning tuning;
};

}  // namespace toroid::hal
