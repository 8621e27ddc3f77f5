#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <system_error>

#include "cli/back_end.hpp"
#include "cli/commands.hpp"
#include "cli/observation.hpp"
#include "cli/progress_line.hpp"
#include "input/usage_error.hpp"
#include "job/ending/interruption.hpp"
#include "job/placing.hpp"
#include "machine/geometry.hpp"
#include "observe/findings/findings_json.hpp"
#include "team/hosts.hpp"

namespace toroid::sim {
namespace {

struct RunOptions {
  NetworkOptions network;
  Placing placing;
  ObservationOptions observation;
  std::string profile_path;
};

JobPlan plan_for(const RunOptions& options) {
  Placing placing = options.placing;
  placing.mesh = options.network.mesh;
  JobPlan plan = plan_job(options.network.describe(), placing, options.network.seed);
  plan.threads = options.network.threads;
  return plan;
}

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

void write_stats(std::ostream& file, const nlohmann::ordered_json& totals,
                 const Counters& counters) {
  file << "{\n";
  for (const auto& [key, value] : totals.items()) {
    file << "  \"" << key
         << "\": " << value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << ",\n";
  }
  write_members(file, counters);
  file << "\n}\n";
}

int run(const RunOptions& options, const std::vector<std::string>& command, char** argv) {
  if (command.empty()) {
    throw UsageError("name a program to run, as in: toroid run -n 8 ./program");
  }
  if (command.front().starts_with('-')) {
    throw UsageError("unknown option {}; see toroid run --help", command.front());
  }
  JobPlan plan = plan_for(options);
  const bool profiled = !options.profile_path.empty();
  const OpenProgram opened = open_program({command, plan.machine, profiled, argv});
  std::vector<std::string> outputs = options.observation.paths();
  if (profiled) {
    outputs.push_back(options.profile_path);
  }
  require_writable(outputs, {command.front(), options.placing.map.value_or(plan.machine.map),
                             options.network.machine.name});
  std::optional<Observatory> observatory;
  if (const auto scope = options.observation.scope_for(
          {plan.shape, plan.map(), plan.ranks, plan.ranks_per_node})) {
    plan.observatory = &observatory.emplace(*scope);
  }
  if (!outputs.empty()) {
    defer_interruptions();
  }

  ProgressLine progress;
  plan.on_progress = [&](Tick now) { progress.update(now); };
  plan.print = [&](const Printout& printout) {
    progress.erase();
    std::FILE* const stream = printout.stream == Stream::output ? stdout : stderr;
    const bool written = std::fwrite(printout.text.data(), 1, printout.text.size(), stream) ==
                             printout.text.size() &&
                         std::fflush(stream) == 0;
    if (!written && interruption() == 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the program's output");
    }
  };
  const JobResult result = run_job(plan, *opened.program);
  if (!speaks_for_hosts()) {
    return 0;
  }

  progress.erase();
  for (const std::string& line : result.complaints) {
    fmt::print(stderr, "toroid: {}\n", line);
  }
  if (observatory) {
    const Findings found = observatory->finish(result.ticks);
    if (!options.observation.stats.empty()) {
      write_file(options.observation.stats, [&](std::ostream& file) {
        write_stats(file, totals_of(command, plan, result), found.counters);
      });
    }
    options.observation.write_trace_and_waves(found, observatory->scope(),
                                              fmt::format("{}", fmt::join(command, " ")));
  }
  if (profiled) {
    write_file(options.profile_path, opened.profile());
  }
  return result.status;
}

}  // namespace

void add_run_command(CLI::App& app, char** argv, int& status) {
  auto options = std::make_shared<RunOptions>();
  CLI::App& command = *app.add_subcommand("run", "Run a program built by toroid-cc on every rank");
  command
      .add_option("--shape", options->placing.shape,
                  "Size of the machine; by default a compact one")
      ->type_name("XxYxZ");
  command.add_option("-n", options->placing.ranks, "Ranks; by default as many as fit")
      ->type_name("RANKS")
      ->check(CLI::Range(1, INT32_MAX));
  command
      .add_option("--mode", options->placing.mode,
                  "1, 2 or 4 ranks on a node; by default the machine's")
      ->transform(CLI::IsMember(mode_names, CLI::ignore_case));
  command
      .add_option(
          "--map", options->placing.map,
          "Where ranks go: axes, the fastest first (T is the core), at random, or as a file says")
      ->type_name("XYZT|random|FILE");
  options->network.add_to(command);
  command
      .add_option("--stats", options->observation.stats,
                  "Write statistics as JSON, for toroid report")
      ->type_name("FILE");
  options->observation.add_to(command);
  command
      .add_option("--profile", options->profile_path, "Write a PowerPC program's time by function")
      ->type_name("FILE");
  command.prefix_command();
  command.footer(
      "The program and its arguments come last.\nExample: toroid run --shape 4x4x4 ./halo 100");
  command.callback(
      [options, &command, argv, &status] { status = run(*options, command.remaining(), argv); });
}

}  // namespace toroid::sim
