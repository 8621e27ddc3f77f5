// What the kernel tells a rank about itself and its machine.
#pragma once

#include <array>
#include <cstdint>

#include "hal/algorithms.hpp"

namespace toroid::hal {

/// Sizes and thresholds of the firmware. Every rank of a job has the same.
struct Tuning {
  std::uint32_t injection_slots = 16;
  std::uint32_t reception_slots = 64;
  std::uint32_t remote_get_slots = 16;
  std::uint32_t counters = 32;
  std::uint32_t first_index = 0;
  std::uint32_t short_limit = 224;
  std::uint32_t eager_limit = 8192;
  std::uint32_t on_node_eager_limit = 2048;
  std::uint32_t copy_below = 0;
  std::uint32_t unexpected_kib = 16384;
  bool pin_cache = true;
  bool show_protocols = false;
  bool check_mpi = false;
  Choices collectives;
};

/// Whether the DMA engine needs memory to be registered, and what that costs.
struct Paging {
  static constexpr std::uint32_t page_bytes = 4096;

  bool paged = false;
  std::uint32_t pin_cycles = 8500;
  std::uint32_t pin_page_cycles = 170;

  /// Undoing it costs half as much.
  [[nodiscard]] constexpr std::uint64_t cycles_to_pin(std::uint64_t bytes) const {
    return pin_cycles + (bytes + page_bytes - 1) / page_bytes * pin_page_cycles;
  }
};

/// Cuts each region of the level outside it, or the whole machine, into parts along X, Y and Z.
struct RegionLevel {
  std::array<std::uint32_t, 3> parts{1, 1, 1};
  std::uint32_t slowdown = 1;  ///< A link between two parts takes this many times as long.
};

inline constexpr unsigned region_levels = 3;
using RegionLevels = std::array<RegionLevel, region_levels>;

struct Personality {
  std::uint32_t rank;
  std::uint32_t ranks;
  std::uint32_t ranks_per_node;
  std::array<std::uint32_t, 3> size;
  std::array<std::uint32_t, 4> axis_order;
  bool wraps;
  bool has_detours;  ///< Some torus link is dead, so routes bend and nothing can be deposited.
  bool tree_is_cut;
  std::uint32_t memory_mib;
  Paging paging;
  Tuning tuning;
  RegionLevels regions;
  std::array<std::uint32_t, 3>
      axis_slowdown;  ///< A link along each axis takes this many times as long.
  /// If it is not 0, the address of a table that stands in for `axis_order`. See torus::RankMap.
  std::uint64_t place_table;
};

}  // namespace toroid::hal
