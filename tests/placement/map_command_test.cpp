#include <nlohmann/json.hpp>

#include "support/benchmark.hpp"

using namespace toroid::test;

BOOST_AUTO_TEST_SUITE(map_command)

BOOST_AUTO_TEST_CASE(a_random_placement_becomes_nearly_ideal) {
  const auto halo = [](const std::string& options) {
    return time_of_study("--shape 4x4x2 " + options, "halo 2x4x4 plain");
  };
  const double ideal = halo("");
  BOOST_TEST(halo("--map random --stats run.json") > 1.5 * ideal);
  BOOST_TEST(contains(shell("toroid map run.json -o better.map").output, "expect about"));
  BOOST_TEST(halo("--map better.map") < 1.15 * ideal);
}

BOOST_AUTO_TEST_CASE(a_placement_that_is_nearly_as_good_as_any_is_kept) {
  const auto places = [](const std::string& options) {
    const std::string stats = stats_of("--shape 4x4x4 " + options, "../examples/heat", "");
    return nlohmann::json::parse(stats).at("places").dump();
  };
  const std::string first = places("");
  BOOST_TEST(contains(shell("toroid map stats.json -o same.map").output, "keeps the run's own"));
  BOOST_TEST(places("--map same.map") == first);
}

BOOST_AUTO_TEST_CASE(a_run_with_idle_links_still_gains_from_shorter_routes) {
  const auto ticks = [](const std::string& map) {
    return json_number(stats_of("--shape 4x4x4 --map " + map, "../examples/heat", ""), "ticks");
  };
  const double scattered = ticks("random");
  BOOST_REQUIRE(succeeded(shell("toroid map stats.json -o better.map")));
  BOOST_TEST(ticks("better.map") < scattered);
}

BOOST_AUTO_TEST_CASE(the_matrix_counts_payload_by_rank) {
  // Three turns of 100,000 bytes each way, and a little for offers and requests.
  BOOST_REQUIRE(succeeded(
      run("--shape 2x1x1 --mode dual --stats run.json", "../bench/topology", "pair 3 100000")));
  const Outcome row =
      shell(R"(tr -d ' \n' <run.json | grep -o '"traffic".*' | grep -oP '\[0,3,\K\d+')");
  BOOST_TEST(std::stod(row.output) >= 300'000);
  BOOST_TEST(std::stod(row.output) < 301'000);
}

BOOST_AUTO_TEST_CASE(bad_statistics_are_refused) {
  BOOST_REQUIRE(succeeded(run("-n 2 --stats run.json", "../bench/topology", "pair 1 8")));
  BOOST_TEST(refused_saying(shell("head -c 100 run.json >cut.json && toroid map cut.json -o m"),
                            "cannot use cut.json"));
  BOOST_TEST(refused_saying(
      shell(R"(sed 's/"format": 2/"format": 9/' run.json >new.json && toroid map new.json -o m)"),
      "the newest that this version knows is 2"));
  BOOST_TEST(refused_saying(shell("toroid map . -o m"), "cannot read .: Is a directory"));
  BOOST_TEST(refused_saying(shell("toroid map run.json -o run.json"), "would overwrite"));
}

BOOST_AUTO_TEST_SUITE_END()
