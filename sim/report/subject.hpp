// What a report is about: one or two runs, or any number of sweeps and tables.
#pragma once

#include <string>
#include <vector>

#include "report/chart.hpp"
#include "report/files/stats_file.hpp"

namespace toroid::sim {

struct Subject {
  std::vector<std::string> files;
  std::vector<RecordedRun> runs;
  std::vector<Chart> charts;
  std::vector<std::string> remarks;  ///< A sentence for each sweep.
};

/// Throws UsageError, with the file and the cause.
Subject read_subject(const std::vector<std::string>& files);

}  // namespace toroid::sim
