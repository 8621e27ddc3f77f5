#include "report/files/stats_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "machine/geometry.hpp"
#include "observe/findings/findings_json.hpp"
#include "report/files/json_file.hpp"

namespace toroid::sim {
namespace {

using Json = nlohmann::json;

/// What `toroid map` needs.
void add_placement(nlohmann::ordered_json& stats, const JobPlan& plan) {
  stats["axis_slowdown"] = plan.machine.axis_slowdown;
  for (const hal::RegionLevel& level : plan.machine.regions) {
    stats["regions"].push_back({{"parts", level.parts}, {"slowdown", level.slowdown}});
  }
  const torus::RankMap map = plan.map();
  for (std::uint32_t rank = 0; rank < plan.ranks; ++rank) {
    const torus::Place place = map.place_of(torus::Rank{rank});
    stats["places"].push_back({place.node[0], place.node[1], place.node[2], place.core});
  }
}

nlohmann::ordered_json totals_of(const std::vector<std::string>& command, const JobPlan& plan,
                                 const JobResult& result) {
  nlohmann::ordered_json boundaries = nlohmann::ordered_json::array();
  for (const Tally::Crossings& level : result.tally.crossings) {
    boundaries.push_back({{"torus_beats", level.torus_beats}, {"tree_beats", level.tree_beats}});
  }
  nlohmann::ordered_json stats{{"format", stats_format},
                               {"program", command},
                               {"shape", size_text(plan.shape.size)},
                               {"mesh", !plan.shape.wraps},
                               {"mode", plan.machine.mode},
                               {"ranks", plan.ranks},
                               {"seed", plan.seed},
                               {"status", result.status},
                               {"complaints", result.complaints},
                               {"ticks", count_of(result.ticks)},
                               {"seconds", seconds_at(result.ticks)},
                               {"link_beats", result.tally.link_beats},
                               {"tree_beats", result.tally.tree_beats},
                               {"boundaries", boundaries},
                               {"retransmissions", result.links.retries},
                               {"failed_checks", result.links.damage},
                               {"peak_firmware_bytes", result.peak_firmware_bytes},
                               {"digest", fmt::format("{:016x}", result.tally.digest)}};
  add_placement(stats, plan);
  return stats;
}

/// A file that has been edited must not lead a reader past the end of a table.
void require_sense(const RecordedRun& run) {
  const Counters& counters = run.counters;
  const auto on_machine = [&](const auto& each) { return run.shape.contains(each.node); };
  require(std::ranges::all_of(run.places, on_machine) &&
              std::ranges::all_of(counters.links, on_machine) &&
              std::ranges::all_of(counters.tree_links, on_machine) &&
              std::ranges::all_of(counters.dma, on_machine),
          "it names a node outside the machine");
  const auto in_job = [&](torus::Rank rank) { return torus::index_of(rank) < run.places.size(); };
  require(!run.places.empty() && std::ranges::all_of(counters.traffic, in_job, &Traffic::from) &&
              std::ranges::all_of(counters.traffic, in_job, &Traffic::to) &&
              std::ranges::all_of(counters.per_rank, in_job, &RankCounters::rank),
          "it names a rank that the run did not have");
  require(run.periods() <= Periods::most, "its periods are too short for its ticks");
}

}  // namespace

void write_stats(std::ostream& file, const std::vector<std::string>& command, const JobPlan& plan,
                 const JobResult& result, const Counters& counters) {
  const nlohmann::ordered_json totals = totals_of(command, plan, result);
  file << "{\n";
  for (const auto& [key, value] : totals.items()) {
    file << "  \"" << key << "\": " << value.dump(-1, ' ', false, Json::error_handler_t::replace)
         << ",\n";
  }
  write_members(file, counters);
  file << "\n}\n";
}

RecordedRun run_in(const Json& stats, const std::string& file) {
  require_format(stats, stats_format);
  RecordedRun run;
  run.file = file;
  run.program = stats.value("program", run.program);
  run.complaints = stats.value("complaints", run.complaints);
  run.shape = {parse_size(stats.at("shape").get<std::string>()), !stats.at("mesh").get<bool>()};
  stats.at("mode").get_to(run.mode);
  stats.at("status").get_to(run.status);
  stats.at("ticks").get_to(run.end);
  stats.at("link_beats").get_to(run.link_beats);
  stats.at("retransmissions").get_to(run.retransmissions);
  for (const Json& at : stats.at("places")) {
    run.places.push_back({{at.at(0), at.at(1), at.at(2)}, at.at(3)});
  }
  run.axis_slowdown = stats.value("axis_slowdown", run.axis_slowdown);
  for (std::size_t level = 0; stats.contains("regions") && level < run.regions.size(); ++level) {
    const Json& cut = stats.at("regions").at(level);
    run.regions[level] = {cut.at("parts"), cut.at("slowdown")};
  }
  run.counters = counters_in(stats);
  require_sense(run);
  return run;
}

RecordedRun read_stats(const std::string& path) {
  return use_json_file(path, [&](const Json& stats) { return run_in(stats, path); });
}

}  // namespace toroid::sim
