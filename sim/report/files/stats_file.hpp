// The file of `toroid run --stats`, whose keys docs/statistics.md lists.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <ostream>
#include <string>
#include <vector>

#include "job/job.hpp"
#include "observe/findings/counters.hpp"

namespace toroid::sim {

/// A run of a program, as its statistics tell it.
struct RecordedRun {
  std::string file;
  std::vector<std::string> program, complaints;
  torus::Shape shape;
  std::string mode;
  std::vector<torus::Place> places;  ///< Of each rank.
  std::array<std::uint32_t, 3> axis_slowdown{1, 1, 1};
  hal::RegionLevels regions{};
  int status = 0;
  Tick end{};
  std::uint64_t link_beats = 0;
  std::uint64_t retransmissions = 0;
  Counters counters;

  /// None in a file of format 1.
  [[nodiscard]] std::size_t periods() const {
    return counters.period_ticks == 0 ? 0 : count_of(end) / counters.period_ticks + 1;
  }

  [[nodiscard]] std::uint64_t ticks_in(std::size_t period) const {
    return std::min(counters.period_ticks, count_of(end) + 1 - period * counters.period_ticks);
  }
};

void write_stats(std::ostream& file, const std::vector<std::string>& command, const JobPlan& plan,
                 const JobResult& result, const Counters& counters);

/// Throws UsageError, with the file and the cause.
RecordedRun read_stats(const std::string& path);

/// For a file that has been parsed already. Throws if a member is missing or makes no sense.
RecordedRun run_in(const nlohmann::json& stats, const std::string& file);

}  // namespace toroid::sim
