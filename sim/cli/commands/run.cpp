// toroid run: runs a program on every rank.
#include <fmt/format.h>

#include <memory>
#include <system_error>

#include "cli/back_end.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/network.hpp"
#include "cli/options/observation.hpp"
#include "cli/output_files.hpp"
#include "cli/progress_line.hpp"
#include "input/usage_error.hpp"
#include "job/ending/interruption.hpp"
#include "job/placing.hpp"
#include "machine/geometry.hpp"
#include "report/files/stats_file.hpp"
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
  std::vector<std::string> inputs = options.network.paths();
  inputs.insert(inputs.end(), {command.front(), options.placing.map.value_or("")});
  require_writable(outputs, inputs);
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
        write_stats(file, command, plan, result, found.counters);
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
