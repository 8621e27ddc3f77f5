// toroid map: turns the traffic of a run into a better map file.
#include <fmt/format.h>

#include <list>
#include <memory>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/output_files.hpp"
#include "hal/map/packets.hpp"
#include "input/usage_error.hpp"
#include "machine/map_file.hpp"
#include "model/tick.hpp"
#include "report/files/stats_file.hpp"
#include "torus/placement.hpp"

namespace toroid::sim {
namespace {

/// About two seconds' work.
constexpr std::uint64_t effort = 400'000'000;

class HeapWorkspace final : public torus::Workspace {
  void* take(std::size_t bytes) override { return blocks_.emplace_back(bytes).data(); }

  std::list<std::vector<std::byte>> blocks_;
};

/// The weight of a flow is a number of beats or, for a long run, of many beats.
class Flows {
 public:
  explicit Flows(const std::vector<Traffic>& traffic)
      : beats_each_{(beats_in(std::ranges::max(traffic, {}, beats_in)) >> 20) + 1} {
    for (const Traffic& pair : traffic) {
      all_.push_back({torus::index_of(pair.from), torus::index_of(pair.to),
                      static_cast<std::uint32_t>(beats_in(pair) / beats_each_)});
    }
  }

  [[nodiscard]] const std::vector<torus::Flow>& all() const { return all_; }

  [[nodiscard]] double seconds_on(std::uint64_t load) const {
    return seconds_at(Tick{load * beats_each_ / 6});
  }

 private:
  /// Each packet has a header and a trailer.
  static std::uint64_t beats_in(const Traffic& pair) {
    return pair.bytes / hal::size::beat_bytes + 2 * pair.packets;
  }

  std::uint64_t beats_each_;
  std::vector<torus::Flow> all_;
};

/// Why there is nothing to search, if there is not.
std::optional<std::string_view> obstacle_in(const RecordedRun& run) {
  std::set<std::uint32_t> taken;
  for (const torus::Place& place : run.places) {
    if (place.core >= hal::size::groups ||
        !taken.insert(torus::RankMap::number_of(run.shape, place)).second) {
      return "a place is outside the machine, or is there twice";
    }
  }
  for (const hal::RegionLevel& level : run.regions) {
    if (std::ranges::min(level.parts) == 0) {
      return "a region has no parts";
    }
  }
  if (run.counters.traffic.empty()) {
    return "no rank sent anything over the torus";
  }
  return std::nullopt;
}

void write_map(const std::string& stats_path, const std::string& map_path) {
  require_writable({map_path}, {stats_path});
  const RecordedRun run = read_stats(stats_path);
  if (const auto obstacle = obstacle_in(run)) {
    throw UsageError("cannot use {}: {}", stats_path, *obstacle);
  }
  const Flows flows{run.counters.traffic};
  torus::PlacementProblem problem{};
  problem.shape = run.shape;
  problem.axis_slowdown = run.axis_slowdown;
  problem.regions = run.regions;
  problem.places = run.places;
  problem.flows = flows.all();
  problem.effort = effort;

  HeapWorkspace workspace;
  const torus::Placement placement = find_placement(problem, workspace);
  const double seconds = seconds_at(run.end);
  const double before = flows.seconds_on(placement.before.busiest_link);
  const double after = flows.seconds_on(placement.after.busiest_link);
  // Longer routes for some flows would cost more than relieving a link that was seldom busy.
  const bool relief_matters = placement.relieves_busiest_link() && before - after >= seconds / 100;
  if (!relief_matters && !placement.has_much_shorter_routes()) {
    write_file(map_path, map_file_text(run.places));
    fmt::print("No placement was clearly better, so {} keeps the run's own.\n", map_path);
    return;
  }
  std::vector<torus::Place> places;
  for (const std::uint32_t place : placement.place_of_task) {
    places.push_back(run.places[place]);
  }
  write_file(map_path, map_file_text(places));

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
      seconds * 1e6, std::max(seconds - (before - after), after) * 1e6);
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
