// Reads the tables that benchmarks print: a line of headings, then a row for each size of message.
#pragma once

#include <string>
#include <vector>

#include "report/chart.hpp"

namespace toroid::sim {

/// `prefix` goes before each curve's name. Returns whether the lines held any table.
bool add_tables(std::vector<Chart>& charts, const std::vector<std::string>& lines,
                const std::string& prefix);

}  // namespace toroid::sim
