#include "hil/benches.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

namespace toroid::test {

Outcome hil(const std::string& bench, const std::string& arguments) {
  write_file("bench.toml", bench);
  return shell(
      R"(ln -sf "$PROGRAMS"/hil_trials trials; ln -sf "$PROGRAMS"/hil_trials_link trials_link
                  ln -sfn "$PROGRAMS"/../ppc450/tests ppc450; toroid hil bench.toml )" +
      arguments);
}

std::string example_bench(const std::string& name, const std::string& cable_options) {
  std::string text = shell("cat " + source_path("examples/benches/" + name + ".toml")).output;
  const std::string marker = R"("cable",)";
  if (!cable_options.empty()) {
    text.insert(text.find(marker) + marker.size(),
                '"' + boost::replace_all_copy(cable_options, " ", R"(", ")") + R"(",)");
  }
  return text;
}

int number_in_report(const std::string& name) {
  return std::stoi(
      shell(fmt::format(R"(grep -oP '{}(" value)?="\K[0-9]+' report.xml)", name)).output);
}

Outcome check_conformance(const std::string& bench) {
  Outcome outcome = hil(bench, "--junit report.xml --log link.log");
  BOOST_TEST(succeeded(outcome));
  for (const char* name : {"registers", "remote_get", "global_barrier", "interrupts", "mpi_ring"}) {
    BOOST_TEST(contains(outcome.errors, fmt::format("{} passed", name)));
  }
  BOOST_TEST((number_in_report("failures") == 0 && number_in_report("skipped") == 0));
  return outcome;
}

void check_replay(const std::string& bench, const Outcome& recorded) {
  const Outcome replayed = hil(boost::replace_all_copy(bench, R"("toroid")", R"("false")"),
                               "--replay link.log --junit replay.xml");
  BOOST_TEST(replayed.status == recorded.status);
  BOOST_TEST(succeeded(shell("diff report.xml replay.xml")));
}

}  // namespace toroid::test
