#include "support/command.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>

#include "os/scratch_folder.hpp"

namespace toroid::test {
namespace {

const std::string& scratch() {
  static const sim::ScratchFolder folder{"toroid test "};
  return folder.path();
}

Verdict verdict(bool holds, const Outcome& outcome) {
  Verdict result{holds};
  result.message() << "status " << outcome.status << "\noutput:\n"
                   << outcome.output << "errors:\n"
                   << outcome.errors;
  return result;
}

}  // namespace

Outcome shell(const std::string& command) {
  write_file(".command", command);
  const std::string line = fmt::format(
      "cd '{}' && PATH='{}/bin':\"$PATH\" PROGRAMS='{}/tests' timeout 240 bash .command >.output "
      "2>.errors </dev/null",
      scratch(), TOROID_BUILD_DIR, TOROID_BUILD_DIR);
  // NOLINTNEXTLINE(concurrency-mt-unsafe,bugprone-command-processor): one at a time, as typed.
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(".output"), read_file(".errors")};
}

Target chosen_target() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): tests run one at a time in a process.
  const char* const name = std::getenv("TOROID_TEST_TARGET");
  return name != nullptr && name == std::string_view{"ppc450"} ? Target::ppc450 : Target::host;
}

Outcome run(const std::string& options, const std::string& program, const std::string& arguments,
            Target target) {
  // scripts/sanitize sets the launcher.
  return shell(
      fmt::format("$TOROID_TEST_LAUNCHER toroid run --set model.assertions=true "
                  "$TOROID_TEST_OPTIONS {} \"$PROGRAMS\"/{}{} {}",
                  options, target == Target::ppc450 ? "../ppc450/tests/" : "", program, arguments));
}

std::string stats_of(const std::string& options, const std::string& program,
                     const std::string& arguments) {
  BOOST_TEST(succeeded(run("--stats stats.json " + options, program, arguments)),
             options << " " << arguments);
  return read_file("stats.json");
}

Outcome traffic(const std::string& options) {
  return shell("toroid traffic --json --set model.assertions=true " + options);
}

std::string read_file(const std::string& name) {
  std::ifstream file{scratch() + "/" + name};
  return {std::istreambuf_iterator<char>{file}, {}};
}

std::string write_file(const std::string& name, std::string_view text) {
  std::string path = scratch() + "/" + name;
  std::ofstream{path, std::ios::binary} << text;
  return path;
}

std::string source_path(const std::string& relative) {
  return fmt::format("'{}/{}'", TOROID_SOURCE_DIR, relative);
}

double json_number(const std::string& text, const std::string& key) {
  return nlohmann::json::parse(text).at(key);
}
std::string json_text(const std::string& text, const std::string& key) {
  return nlohmann::json::parse(text).at(key);
}

Verdict succeeded(const Outcome& outcome) { return verdict(outcome.status == 0, outcome); }

Verdict contains(const std::string& text, std::string_view part) {
  Verdict result{text.find(part) != std::string::npos};
  result.message() << "no \"" << part << "\" in:\n" << text;
  return result;
}

Verdict failed_saying(const Outcome& outcome, std::string_view part) {
  constexpr int timed_out = 124;
  return verdict(outcome.status != 0 && outcome.status != timed_out &&
                     outcome.errors.find(part) != std::string::npos,
                 outcome);
}

Verdict refused_saying(const Outcome& outcome, std::string_view part) {
  return verdict(outcome.status == 2 && std::ranges::count(outcome.errors, '\n') == 1 &&
                     outcome.errors.find(part) != std::string::npos,
                 outcome);
}

}  // namespace toroid::test
