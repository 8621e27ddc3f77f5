// toroid map: turns the traffic of a run into a better map file.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <list>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/commands.hpp"
#include "hal/map/packets.hpp"
#include "input/usage_error.hpp"
#include "machine/geometry.hpp"
#include "machine/map_file.hpp"
#include "model/tick.hpp"
#include "observe/findings/findings_json.hpp"
#include "torus/placement.hpp"

namespace toroid::sim {
namespace {

using Json = nlohmann::json;
using Row = std::array<std::uint64_t, 4>;

/// About two seconds' work.
constexpr std::uint64_t effort = 400'000'000;

class HeapWorkspace final : public torus::Workspace {
  void* take(std::size_t bytes) override { return blocks_.emplace_back(bytes).data(); }

  std::list<std::vector<std::byte>> blocks_;
};

/// What the statistics of a run say of its placement.
struct Run {
  explicit Run(const Json& stats) : seconds{stats.at("seconds")} {
    problem.shape = {parse_size(stats.at("shape").get<std::string>()),
                     !stats.at("mesh").get<bool>()};
    problem.axis_slowdown = stats.at("axis_slowdown");
    for (std::size_t level = 0; level < problem.regions.size(); ++level) {
      problem.regions[level] = {stats.at("regions").at(level).at("parts"),
                                stats.at("regions").at(level).at("slowdown")};
      require(std::ranges::min(problem.regions[level].parts) >= 1, "a region has no parts");
    }
    std::set<std::uint32_t> taken;
    for (const std::array<std::uint32_t, 4> at : stats.at("places")) {
      places.push_back({{at[0], at[1], at[2]}, at[3]});
      require(problem.shape.contains(places.back().node) && at[3] < hal::size::groups &&
                  taken.insert(torus::RankMap::number_of(problem.shape, places.back())).second,
              "a place is outside the machine, or is there twice");
    }
    read_flows(stats.at("traffic"));
    problem.places = places;
    problem.flows = flows;
    problem.effort = effort;
  }

  static void require(bool holds, const char* complaint) {
    if (!holds) {
      throw UsageError("{}", complaint);
    }
  }

  /// A weight is a number of beats, or for a long run of many beats.
  void read_flows(const std::vector<Row>& rows) {
    const auto beats_in = [](const Row& row) {
      return row[2] / hal::size::beat_bytes + 2 * row[3];
    };
    require(!rows.empty(), "no rank sent anything over the torus");
    beats_each = (beats_in(std::ranges::max(rows, {}, beats_in)) >> 20) + 1;
    for (const Row& row : rows) {
      require(std::max(row[0], row[1]) < places.size(),
              "the traffic names a rank that the run did not have");
      flows.push_back({static_cast<std::uint32_t>(row[0]), static_cast<std::uint32_t>(row[1]),
                       static_cast<std::uint32_t>(beats_in(row) / beats_each)});
    }
  }

  [[nodiscard]] double seconds_on(std::uint64_t load) const {
    return seconds_at(Tick{load * beats_each / 6});
  }

  double seconds;
  std::vector<torus::Place> places;
  std::vector<torus::Flow> flows;
  std::uint64_t beats_each = 1;
  torus::PlacementProblem problem{};
};

std::unique_ptr<Run> read_run(const std::string& path) {
  std::ifstream file{path};
  if (!file) {
    throw UsageError("cannot read {}: {}", path, std::generic_category().message(errno));
  }
  try {
    const Json stats = Json::parse(file);
    Run::require(stats.at("format") == 1 || stats.at("format") == stats_format,
                 "this version reads only formats 1 and 2");
    return std::make_unique<Run>(stats);
  } catch (const std::exception& error) {
    throw UsageError("cannot use {} as the statistics of a run: {}", path, error.what());
  }
}

void write_map(const std::string& stats_path, const std::string& map_path) {
  const std::unique_ptr<Run> run = read_run(stats_path);
  std::error_code missing;
  if (std::filesystem::equivalent(stats_path, map_path, missing)) {
    throw UsageError("the map would overwrite {}", stats_path);
  }
  HeapWorkspace workspace;
  const torus::Placement placement = find_placement(run->problem, workspace);
  std::vector<torus::Place> places;
  for (const std::uint32_t place : placement.place_of_task) {
    places.push_back(run->places[place]);
  }
  write_file(map_path, map_file_text(places));

  const double before = run->seconds_on(placement.before.busiest_link);
  const double after = run->seconds_on(placement.after.busiest_link);
  fmt::print(
      "The busiest link should work for {:.1f} us in place of {:.1f} us, and all links for {:.0f}% "
      "as long.\n",
      after * 1e6, before * 1e6,
      placement.before.all_links != 0 ? 100.0 * static_cast<double>(placement.after.all_links) /
                                            static_cast<double>(placement.before.all_links)
                                      : 100);
  fmt::print(
      "The run took {:.1f} us of simulated time. If that link limited it, expect about {:.1f} "
      "us.\n",
      run->seconds * 1e6, std::max(run->seconds - (before - after), after) * 1e6);
}

}  // namespace

void add_map_command(CLI::App& app) {
  auto paths = std::make_shared<std::array<std::string, 2>>();
  CLI::App& command =
      *app.add_subcommand("map", "Turn the traffic of a run into a better map file");
  command.add_option("STATS", paths->front(), "What toroid run --stats wrote")->required();
  command.add_option("-o", paths->back(), "The map file to write")->type_name("FILE")->required();
  command.footer(
      "Example:\n  toroid run -n 64 --stats run.json ./halo\n  toroid map run.json -o better.map\n "
      " toroid run -n 64 --map better.map ./halo");
  command.callback([paths] { write_map(paths->front(), paths->back()); });
}

}  // namespace toroid::sim
