// Names what limited a run. docs/report.md gives the rule.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/files/stats_file.hpp"

namespace toroid::sim {

enum class Limit : std::uint8_t { link, tree, dma, receiver, computing, messaging, latency };

inline constexpr std::array limit_names{"link",      "tree",      "DMA",    "receiver",
                                        "computing", "messaging", "latency"};

struct Verdict {
  std::vector<Limit> by_period;
  std::optional<Limit> limit;  ///< That which held for longest.
  std::string sentence;
  std::vector<std::string> details;
};

Verdict verdict_on(const RecordedRun& run);

/// How the second run's time compares with the first's.
std::string comparison_of(const RecordedRun& first, const RecordedRun& second);

}  // namespace toroid::sim
