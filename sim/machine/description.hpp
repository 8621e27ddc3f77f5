// Everything about a machine that a user can set, apart from its shape.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hal/personality.hpp"
#include "machine/faults.hpp"

namespace toroid::sim {

/// The defaults are the machine `bgp`. description.cpp says what each member means.
struct Description {
  bool bubble_rule = true;
  std::uint32_t memory_latency = 2;
  double memory_stall = 0;
  bool hold_stores = false;
  hal::RegionLevels regions{};
  hal::Paging paging;
  std::uint32_t stack_kib = 8192;
  std::uint32_t firmware_heap_kib = 1U << 21;
  bool skip_idle = true;
  bool assertions = false;
  double stuck_seconds = 0.5;
  hal::Tuning firmware;
  Faults faults;  ///< Not a key: they belong to one run.
  std::array<std::uint32_t, 3> axis_slowdown{1, 1, 1};
  std::string mode = "smp";
  std::string map = "XYZT";
};

/// Starts from a built-in machine or a TOML file, then applies each "KEY=VALUE".
Description describe_machine(const std::string& name_or_file,
                             const std::vector<std::string>& assignments);

/// A machine file that describes `machine`, with a comment for each key.
std::string as_toml(Description machine);

}  // namespace toroid::sim
