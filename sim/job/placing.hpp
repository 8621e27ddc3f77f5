// From what a user asks for to the size of the machine and the place of each rank.
#pragma once

#include <optional>
#include <string>

#include "job/job.hpp"

namespace toroid::sim {

/// What is left out comes from the rest, or from the machine's description.
struct Placing {
  std::optional<std::string> shape;
  bool mesh = false;
  std::uint32_t ranks = 0;
  std::optional<std::string> mode;
  std::optional<std::string> map;
};

/// Throws UsageError if a part is bad, or the ranks do not fit.
JobPlan plan_job(Description machine, const Placing& placing, std::uint64_t seed);

}  // namespace toroid::sim
