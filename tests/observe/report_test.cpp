// What `toroid report` says, and what it refuses.
#include <fmt/format.h>

#include "support/command.hpp"

using namespace toroid::test;

namespace {

std::string verdict_on(const std::string& options, const std::string& arguments) {
  const Outcome outcome = run("--stats run.json " + options, "observed",
                              arguments + " && toroid report run.json | head -1");
  BOOST_REQUIRE(succeeded(outcome));
  return outcome.output;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(verdicts)

BOOST_AUTO_TEST_CASE(a_link_the_dma_and_a_receiver_are_blamed_in_turn) {
  for (const std::string stream : {"eager", "rendezvous", "dcmf"}) {
    BOOST_TEST_CONTEXT(stream) {
      // Only the middle cable of this line is slow, and only the stream crosses it.
      const std::string line = "--shape 4x1x1 --mesh ";
      const std::string link =
          verdict_on(line + "--set regions_1.x=2 --set regions_1.slowdown=4", stream);
      BOOST_TEST(contains(link, "the +x link of node (1,0,0):"));
      BOOST_TEST(contains(link, "at 1/4 of the full rate"));
      BOOST_TEST(contains(verdict_on(line + "--set memory.latency=400", stream),
                          "the DMA engine of node"));
      BOOST_TEST(
          contains(verdict_on(line + "--set memory.stall=0.98", stream), "the DMA engine of node"));
      BOOST_TEST(contains(verdict_on(line, stream + "_slowly"), "a slow receiver, rank 2:"));
    }
  }
  // Neither is blamed while it keeps up.
  BOOST_TEST(contains(verdict_on("--shape 4x1x1 --set memory.latency=12", "eager"), "the +x link"));
  BOOST_TEST(contains(verdict_on("--shape 4x1x1 --fault slow=2,0,0,0:20", "eager"),
                      "a slow receiver, rank 2:"));
}

BOOST_AUTO_TEST_CASE(and_so_are_computing_latency_and_retries) {
  BOOST_TEST(contains(verdict_on("-n 4", "one_computes"), "computing on rank 3:"));
  BOOST_TEST(contains(verdict_on("--shape 32x1x1", "ping_pong"), "latency:"));
  BOOST_TEST(
      contains(verdict_on("--shape 4x1x1 --fault stall=1,0,0,+x@3000+60000", "eager"), "retries"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(report_inputs)

BOOST_AUTO_TEST_CASE(statistics_of_format_1_still_open) {
  const std::string old = source_path("tests/observe/format_1.json");
  const Outcome outcome =
      shell("toroid report " + old + " -o old.html && toroid map " + old + " -o m");
  BOOST_TEST(succeeded(outcome));
  BOOST_TEST(contains(outcome.output, "only totals and the traffic matrix"));

  BOOST_REQUIRE(succeeded(run("-n 2 --stats run.json", "observed", "queues")));
  BOOST_TEST(succeeded(shell("grep -o '^  \"[a-z_]*\":' " + old +
                             " | while read -r key; do grep -qF \"$key\" run.json || exit; done")));
}

BOOST_AUTO_TEST_CASE(a_bad_file_is_refused_with_the_cause) {
  BOOST_REQUIRE(succeeded(run("-n 2 --stats run.json", "observed", "queues")));
  write_file("page.html", "kept");
  for (const auto& [making, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"head -c 900 run.json", "it is cut short, after 900 bytes"},
           {"true", "it is empty"},
           {"echo hello", "it is not from toroid run --stats"},
           {"echo '{ no'", "it is not JSON"},
           {R"(sed 's/"format": 2/"format": 3/' run.json)", "its format is 3"},
           {"grep -v '\"ticks\":' run.json", "'ticks' not found"},
           {R"(sed 's/"rank":1/"rank":7/' run.json)", "a rank that the run did not have"},
           {R"(sed 's/"2x1x1"/"1x1x1"/' run.json)", "a node outside the machine"}}) {
    BOOST_TEST(refused_saying(shell(making + " >bad.json; toroid report bad.json -o page.html"),
                              complaint));
  }
  BOOST_TEST(refused_saying(shell("toroid report none.json"), "No such file"));
  BOOST_TEST(refused_saying(shell("toroid report run.json -o run.json"), "would overwrite"));
  BOOST_TEST(refused_saying(shell("toroid report run.json run.json run.json"), "at most two"));
  BOOST_TEST(read_file("page.html") == "kept");

  BOOST_TEST(succeeded(shell(R"(mkdir saved && toroid report run.json -o clean.html &&
      (printf '\xef\xbb\xbf'; sed 's/$/\r/' run.json) >saved/run.json &&
      cd saved && toroid report run.json -o page.html && cmp page.html ../clean.html)")));
}

BOOST_AUTO_TEST_CASE(a_sweeps_bounds_hold_and_are_close) {
  const auto tornado = [](const std::string& options) {
    return traffic("--shape 6x3x1 --pattern tornado " + options).output;
  };
  // Tornado goes two hops along +x, so two nodes share each link.
  const std::string saturated = tornado("--load 1 --ticks 3000");
  BOOST_TEST(json_number(saturated, "saturation_load") == 0.5);
  BOOST_TEST(json_number(saturated, "accepted") <= 0.505);
  BOOST_TEST(json_number(saturated, "accepted") > 0.4);
  BOOST_TEST(json_number(tornado("--ticks 1 --set links.x_slowdown=4"), "saturation_load") ==
             0.125);

  const std::string light = tornado("--load 0.002 --ticks 30000");
  const double queueing =
      json_number(light, "mean_latency_ticks") - json_number(light, "least_latency_ticks");
  BOOST_TEST(queueing >= 0);
  BOOST_TEST(queueing < 0.5);
}

BOOST_AUTO_TEST_SUITE_END()
