// toroid report: turns statistics, sweeps or a benchmark's tables into a page.
#include <fmt/format.h>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/output_files.hpp"
#include "report/page.hpp"

namespace toroid::sim {
namespace {

struct ReportOptions {
  std::vector<std::string> files;
  std::string page;
};

void write_report(const ReportOptions& options) {
  require_writable({options.page}, options.files);
  const Report report = report_on(read_subject(options.files));
  if (!options.page.empty()) {
    write_file(options.page, report.html);
  }
  for (const std::string& sentence : report.sentences) {
    fmt::print("{}\n", sentence);
  }
}

}  // namespace

void add_report_command(CLI::App& app) {
  auto options = std::make_shared<ReportOptions>();
  CLI::App& command =
      *app.add_subcommand("report", "Say what limited a run, and draw it on a page");
  command
      .add_option("FILES", options->files,
                  "The statistics of one run or two; or sweeps, and benchmarks' output")
      ->required();
  command.add_option("-o", options->page, "The HTML page to write")->type_name("FILE");
  command.footer(
      "Example:\n  toroid run -n 64 --stats run.json ./halo\n  toroid report run.json -o run.html");
  command.callback([options] { write_report(*options); });
}

}  // namespace toroid::sim
