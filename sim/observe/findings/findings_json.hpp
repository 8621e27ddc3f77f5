// Counters as members of a statistics file.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <ostream>

#include "observe/findings/counters.hpp"

namespace toroid::sim {

inline constexpr int stats_format = 2;

/// Writes them with no braces round them, and a line for each row of a table.
void write_members(std::ostream& stream, const Counters& counters);

void to_json(nlohmann::json& json, const Histogram& histogram);

/// A file of format 1 gives only the traffic. Throws if a member is missing or of the wrong type.
Counters counters_in(const nlohmann::json& stats);

}  // namespace toroid::sim
