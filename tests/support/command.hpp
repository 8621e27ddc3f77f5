// Runs the project's commands as a user would.
#pragma once

#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <string>
#include <string_view>

namespace toroid::test {

struct Outcome {
  int status;
  std::string output;
  std::string errors;
};

/// Runs a shell command in the test's scratch folder, with the build's commands on the path.
Outcome shell(const std::string& command);

enum class Target { host, ppc450 };

/// The host, unless the variable TOROID_TEST_TARGET says ppc450.
Target chosen_target();

/// Runs one of the tests' own programs, with the RTL's assertions on, and any options that the
/// variable TOROID_TEST_OPTIONS holds.
Outcome run(const std::string& options, const std::string& program,
            const std::string& arguments = "", Target target = chosen_target());

/// The same run, which must succeed. Returns its statistics.
std::string stats_of(const std::string& options, const std::string& program,
                     const std::string& arguments);

/// Options that leave the firmware short of everything, so that its sends must wait.
inline const std::string starved =
    " --set firmware.injection_slots=2 --set firmware.reception_slots=2"
    " --set firmware.remote_get_slots=2 --set firmware.counters=1";

/// Runs `toroid traffic --json`, with the RTL's assertions on.
Outcome traffic(const std::string& options);

/// A file in the scratch folder.
std::string read_file(const std::string& name);

/// Writes a file in the scratch folder, and returns its whole path.
std::string write_file(const std::string& name, std::string_view text);

/// A path in the source tree, quoted for the shell.
std::string source_path(const std::string& relative);

/// A member of the JSON object in `text`.
double json_number(const std::string& text, const std::string& key);
std::string json_text(const std::string& text, const std::string& key);

using Verdict = boost::test_tools::predicate_result;

Verdict succeeded(const Outcome& outcome);
Verdict contains(const std::string& text, std::string_view part);

/// The command failed, and said `part` on standard error.
Verdict failed_saying(const Outcome& outcome, std::string_view part);

/// The command exited with status 2, and one line of error that holds `part`.
Verdict refused_saying(const Outcome& outcome, std::string_view part);

}  // namespace toroid::test
