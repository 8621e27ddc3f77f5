// toroid hil and toroid cable: run tests with hardware in the loop, and stand in for its cable.
#include <fmt/format.h>

#include <memory>

#include "cli/back_end.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output_files.hpp"
#include "hil/lines/live_lines.hpp"
#include "hil/link_log.hpp"
#include "hil/stand_ins/cable.hpp"
#include "hil/suite.hpp"
#include "input/elf_file.hpp"
#include "input/usage_error.hpp"

namespace toroid::sim {
namespace {

struct HilOptions {
  std::string bench;
  std::vector<std::string> cases;
  std::string junit;
  std::string log;
  std::string replay;
  std::string show;
};

void require_fit_to_simulate(const hil::Bench& bench, bool replays) {
  if (ElfFile{bench.simulated_program}.is_for_powerpc() != bench.for_powerpc) {
    throw UsageError("all ranks need the same ABI, so build {} with --target={}",
                     bench.simulated_program, bench.for_powerpc ? "ppc450" : "host");
  }
  if (replays && !bench.for_powerpc) {
    throw UsageError(
        "a run with simulated host ranks cannot be replayed: their addresses differ each time");
  }
}

std::vector<std::string> cases_to_run(const HilOptions& options) {
  if (options.replay.empty()) {
    return options.cases;
  }
  std::vector<std::string> recorded = hil::cases_in_log(options.replay);
  const auto chosen = [&](const std::string& name) {
    return std::ranges::find(options.cases, name) != options.cases.end();
  };
  if (recorded.empty()) {
    throw UsageError("{} holds no case", options.replay);
  }
  for (const std::string& name : options.cases) {
    if (std::ranges::find(recorded, name) == recorded.end()) {
      throw UsageError("{} holds no case {:?}", options.replay, name);
    }
  }
  std::erase_if(recorded,
                [&](const auto& name) { return !options.cases.empty() && !chosen(name); });
  return recorded;
}

std::unique_ptr<hil::Lines> open_lines(const HilOptions& options, const hil::Bench& bench) {
  if (!options.replay.empty()) {
    return hil::replay_lines(bench, options.replay);
  }
  std::unique_ptr<hil::Lines> lines = hil::open_live_lines(bench);
  return options.log.empty() ? std::move(lines)
                             : hil::record_lines(std::move(lines), bench, options.log);
}

void report(const hil::CaseResult& result) {
  const link::Channel::Counts& counts = result.counts;
  fmt::print(stderr, "toroid: {} {} in {}; frames: {} received, {} damaged, {} sent again\n",
             hil::title_of(result.name), result.complaints.empty() ? "passed" : "FAILED",
             hil::seconds_text(result.time), counts.frames, counts.damaged, counts.resent);
  for (const std::string& line : result.complaints) {
    fmt::print(stderr, "toroid:   {}\n", line);
  }
}

int run_bench(const HilOptions& options, char** argv) {
  if (options.bench.empty()) {
    throw UsageError("name a bench file, as in: toroid hil examples/benches/sockets.toml");
  }
  const hil::Bench bench = hil::read_bench(options.bench, cases_to_run(options));
  std::vector<std::string> inputs = bench.files;
  inputs.push_back(options.replay);
  require_writable({options.junit, options.log}, inputs);
  const hil::ProgramOpener open = [&](const Command& command) {
    return open_program({command, bench.plan.machine, false, argv}).program;
  };
  if (!bench.simulated_program.empty()) {
    require_fit_to_simulate(bench, !options.replay.empty());
    // Another executable may take over here, so nothing has been started yet.
    open({bench.simulated_program});
  }

  std::vector<hil::CaseResult> results;
  const auto write_junit = [&] {
    if (!options.junit.empty()) {
      write_file(options.junit,
                 hil::junit_report(std::filesystem::path{options.bench}.stem(), bench, results));
    }
  };
  write_junit();
  const std::unique_ptr<hil::Lines> lines = open_lines(options, bench);
  std::size_t passed = 0;
  for (const std::string& name : bench.cases) {
    report(results.emplace_back(hil::run_case(bench, name, *lines, open)));
    passed += results.back().complaints.empty() ? 1 : 0;
    write_junit();
  }
  fmt::print(stderr, "toroid: {} of {} cases passed\n", passed, results.size());
  return passed == results.size() ? 0 : 1;
}

}  // namespace

void add_hil_command(CLI::App& app, char** argv, int& status) {
  auto options = std::make_shared<HilOptions>();
  CLI::App& command = *app.add_subcommand("hil", "Run tests with hardware in the loop");
  auto* const bench = command.add_option("bench", options->bench, "A bench file (TOML)");
  command.add_option("cases", options->cases, "Only these cases");
  command.add_option("--junit", options->junit, "Write JUnit XML")->type_name("FILE");
  auto* const log = command.add_option("--log", options->log, "Record all that crosses the links")
                        ->type_name("FILE");
  command.add_option("--replay", options->replay, "Run from a log, with nothing attached")
      ->type_name("LOG")
      ->excludes(log);
  command.add_option("--show", options->show, "Print a log's frames in words")
      ->type_name("LOG")
      ->excludes(bench);
  command.footer("Example: toroid hil examples/benches/sockets.toml --junit report.xml");
  command.callback([options, argv, &status] {
    if (options->show.empty()) {
      status = run_bench(*options, argv);
    } else {
      hil::show_log(options->show);
    }
  });
}

void add_cable_command(CLI::App& app, int& status) {
  using Mishap = hil::Cable::Mishap;
  auto cable = std::make_shared<hil::Cable>();
  CLI::App& command =
      *app.add_subcommand("cable", "Put a stand-in for a board behind a pseudo-terminal");
  command.add_option("device", cable->device, "The serial device to make")->required();
  command
      .add_option("command", cable->command, "After --: it has the line as its input and output")
      ->required();
  command.add_option("--damage", cable->damage, "The chance that a byte is changed")
      ->check(CLI::Range(0.0, 1.0));
  command.add_option("--lose", cable->loss, "The chance that a byte is lost")
      ->check(CLI::Range(0.0, 1.0));
  command.add_option("--seed", cable->seed, "Any text");
  auto* const mishap = command.add_option_function<std::string>(
      "--then",
      [cable](const std::string& name) {
        cable->mishap = name == "unplug"    ? Mishap::unplug
                        : name == "silence" ? Mishap::silence
                                            : Mishap::reset;
      },
      "What happens to the board");
  mishap->check(CLI::IsMember({"unplug", "silence", "reset"}));
  command.add_option("--after", cable->mishap_after, "When: after this many bytes from it")
      ->needs(mishap);

  command.footer("Example: toroid cable ./ttyBoard --damage 0.0001 -- toroid-board");
  command.callback([cable, &status] { status = hil::run_cable(*cable); });
}

}  // namespace toroid::sim
