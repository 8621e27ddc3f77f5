// Runs the commands of docs/routing-tutorial.md as they are written.
#include <fmt/format.h>

#include "support/command.hpp"

using namespace toroid::test;

BOOST_AUTO_TEST_SUITE(routing_tutorial)

BOOST_AUTO_TEST_CASE(runs_as_written_and_the_curves_differ_as_it_says) {
  // The scratch folder stands in for the source tree, so that the reader's files go there.
  const Outcome outcome = shell(fmt::format(
      R"(mkdir scripts && cp {} scripts && ln -s {} sim && ln -s "$PROGRAMS/.." build &&
      sed -n '/^```sh$/,/^```$/{{/^```/!p}}' {} | bash -euo pipefail)",
      source_path("scripts/try-routing"), source_path("sim"),
      source_path("docs/routing-tutorial.md")));
  BOOST_REQUIRE(succeeded(outcome));
  BOOST_TEST(contains(read_file("routing.html"), "Latency against load"));

  const auto at_half_load = [](const std::string& file, const std::string& key) {
    return std::stod(
        shell(fmt::format("grep '\"{}\"' {} | sed -n 3p | cut -d: -f2", key, file)).output);
  };
  BOOST_TEST(at_half_load("mine.json", "delivered_packets") ==
             at_half_load("mine.json", "injected_packets"));
  BOOST_TEST(at_half_load("mine.json", "mean_latency_ticks") >
             1.2 * at_half_load("standard.json", "mean_latency_ticks"));
}

BOOST_AUTO_TEST_SUITE_END()
