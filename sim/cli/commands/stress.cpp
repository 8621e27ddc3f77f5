// toroid stress: each case is a `toroid run` of its own, so even a crash of the model is reported.
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <boost/algorithm/string.hpp>
#include <fstream>
#include <map>

#include "cli/commands/commands.hpp"
#include "cli/progress_line.hpp"
#include "input/usage_error.hpp"
#include "os/child.hpp"
#include "os/installation.hpp"
#include "report/files/stats_file.hpp"
#include "stress/trial.hpp"

namespace toroid::sim {
namespace {

struct StressOptions {
  std::uint64_t seed = 1;
  std::uint64_t cases = 20;
  std::uint64_t packets = 0;
  std::uint32_t patience_seconds = 600;
  bool verbose = false;
};

/// A file with no name, which a child can write.
class MemoryFile {
 public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor); }

  [[nodiscard]] std::string path() const { return fmt::format("/dev/fd/{}", descriptor); }

  [[nodiscard]] std::string text() const {
    std::ifstream file{path()};
    return {std::istreambuf_iterator<char>{file}, {}};
  }

  const int descriptor = memfd_create("stress", 0);
};

struct Totals {
  std::uint64_t cases = 0;
  std::uint64_t packets = 0;
  std::uint64_t retransmissions = 0;
  std::uint64_t named_deaths = 0;

  /// Packets count only if they left their node.
  void add_success(const RecordedRun& run) {
    const auto node_of = [&](torus::Rank rank) { return run.places[torus::index_of(rank)].node; };
    for (const Traffic& pair : run.counters.traffic) {
      packets += node_of(pair.from) != node_of(pair.to) ? pair.packets : 0;
    }
    retransmissions += run.retransmissions;
  }
};

Command command_for(const Trial& trial) {
  const std::filesystem::path program = command_folder().parent_path() / "tests" / trial.program;
  if (!std::filesystem::exists(program)) {
    throw UsageError("stress needs {}, which is built with the tests and is not installed",
                     program.string());
  }
  Command command{"toroid", "run"};
  command.insert(command.end(), trial.options.begin(), trial.options.end());
  command.push_back(program);
  command.insert(command.end(), trial.arguments.begin(), trial.arguments.end());
  return command;
}

/// Returns what went wrong, if anything did.
std::optional<std::string> attempt(const Trial& trial, std::chrono::seconds patience,
                                   Totals& totals) {
  const MemoryFile stats;
  const MemoryFile log;
  Command command = command_for(trial);
  command.insert(command.begin() + 2, {"--stats", stats.path()});
  Child job{command, {.output = log.descriptor, .errors = log.descriptor}};
  if (!job.wait(patience)) {
    return fmt::format("it was still running after {} s\n", patience.count());
  }
  ++totals.cases;
  if (job.succeeded()) {
    totals.add_success(read_stats(stats.path()));
    return std::nullopt;
  }
  const std::string said = log.text();
  if (!trial.casualty.empty() && std::ranges::all_of(trial.casualty, [&](const auto& name) {
        return boost::contains(said, name);
      })) {
    ++totals.named_deaths;
    return std::nullopt;
  }
  return said + job.ending() + "\n";
}

int stress(const StressOptions& options) {
  std::map<std::string, Totals> by_program;
  Totals all;
  for (std::uint64_t seed = options.seed;
       options.packets > 0 ? all.packets < options.packets : all.cases < options.cases; ++seed) {
    const Trial trial = draw_trial(seed);
    if (options.verbose) {
      fmt::print(stderr, "case {}: {}\n", seed, fmt::join(command_for(trial), " "));
    }
    Totals& totals = by_program[trial.program];
    const std::uint64_t packets_before = totals.packets;
    ProgressLine progress;
    progress.show(fmt::format("running case {}, after {} packets", seed, all.packets));
    const auto trouble = attempt(trial, std::chrono::seconds{options.patience_seconds}, totals);
    progress.erase();
    if (trouble) {
      fmt::print(stderr,
                 "{}toroid: case {} failed. To repeat it:\n  toroid stress --seed {} --cases 1 "
                 "--verbose\n",
                 *trouble, seed, seed);
      return 1;
    }
    ++all.cases;
    all.packets += totals.packets - packets_before;
  }

  constexpr std::string_view row = "{:<16} {:>7} {:>12} {:>16} {:>13}\n";
  fmt::print(row, "program", "cases", "packets", "retransmissions", "named deaths");
  for (const auto& [program, totals] : by_program) {
    fmt::print(row, program, totals.cases, totals.packets, totals.retransmissions,
               totals.named_deaths);
  }
  fmt::print("{} cases and {} packets: nothing lost, duplicated, misordered or stuck\n", all.cases,
             all.packets);
  return 0;
}

}  // namespace

void add_stress_command(CLI::App& app, int& status) {
  auto options = std::make_shared<StressOptions>();
  CLI::App& command =
      *app.add_subcommand("stress", "Run random programs on random faulty machines");
  command.add_option("--seed", options->seed, "Of the first case; each later one has the next")
      ->capture_default_str();
  CLI::Option* const cases = command.add_option("--cases", options->cases, "How many to run")
                                 ->check(CLI::Range(1, INT32_MAX))
                                 ->capture_default_str();
  command
      .add_option("--packets", options->packets, "Or go on until this many have crossed the torus")
      ->check(CLI::Range(std::int64_t{1}, INT64_MAX))
      ->excludes(cases);
  command
      .add_option("--patience", options->patience_seconds,
                  "Seconds after which a case counts as stuck")
      ->check(CLI::Range(1, INT32_MAX))
      ->capture_default_str();
  command.add_flag("--verbose", options->verbose, "Print the `toroid run` command of each case");
  command.footer("Example: toroid stress --seed 7 --cases 20");
  command.callback([options, &status] { status = stress(*options); });
}

}  // namespace toroid::sim
