#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "hal/algorithms.hpp"
#include "support/command.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

std::string forcing(std::string_view kind, std::string_view algorithm) {
  return fmt::format(" --set collectives.{}={}", kind, algorithm);
}

/// Every kind of collective that has this algorithm is forced to use it.
std::string forcing_all(hal::Algorithm algorithm) {
  std::string options;
  for (const hal::Menu& menu : hal::menus) {
    if (std::ranges::count(menu.algorithms, algorithm) != 0) {
      options += forcing(menu.name, hal::name_of(algorithm));
    }
  }
  return options;
}

constexpr std::array reducers{hal::Algorithm::binomial,  hal::Algorithm::doubling,
                              hal::Algorithm::tree,      hal::Algorithm::ring,
                              hal::Algorithm::rectangle, hal::Algorithm::multilevel};

Verdict passes(const std::string& options, const std::string& cases) {
  return succeeded(run(options, "mpi_on_networks", cases));
}

std::size_t occurrences(const std::string& text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

/// The simulated microseconds of each collective in `list`.
std::vector<double> times_of(const std::string& options, const std::string& list) {
  const Outcome outcome = run(options, "../bench/collective_times", list);
  BOOST_REQUIRE(succeeded(outcome));
  std::vector<double> times;
  std::istringstream lines{outcome.output};
  std::string word;
  for (double time = 0; lines >> word >> word >> word >> word >> word >> time >> word;) {
    times.push_back(time);
  }
  BOOST_REQUIRE(!times.empty());
  return times;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(collective_algorithms)

BOOST_AUTO_TEST_CASE(each_matches_a_plain_reference) {
  const char* const awkward =
      "--shape 5x2x1 --mode dual --set regions_1.x=3 --set regions_1.slowdown=3"
      " --set regions_3.y=2 --set firmware.first_index=65530"
      " --set memory.latency=9 --set memory.stall=0.3";
  std::string ran;
  int seed = 0;
  for (const char* machine :
       {"-n 1", "--shape 2x1x1", "--shape 3x2x2", "--shape 4x3x2 --mesh",
        "--shape 5x1x3 --machine paged", "--shape 2x2x1 --mode vn --set memory.hold_stores=true",
        "--shape 3x2x2 --mode dual --map TZYX -n 17", "--shape 4x4x2 -n 27",
        "--shape 4x4x2 --machine two-site", awkward}) {
    const Outcome outcome = run(machine, "every_algorithm", fmt::format("{} 3", ++seed));
    BOOST_TEST(succeeded(outcome), machine);
    ran += outcome.errors;
  }
  for (const hal::Menu& menu : hal::menus) {
    for (const hal::Algorithm algorithm : menu.algorithms) {
      const std::string line = fmt::format("\n{} {}\n", menu.name, hal::name_of(algorithm));
      BOOST_TEST((algorithm == hal::Algorithm::automatic || occurrences(ran, line) >= 5), line);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_rectangle_broadcast_goes_round_any_absent_rank) {
  for (const std::string machine :
       {"--shape 4x3x2", "--shape 3x3x2 --mesh", "--shape 3x3x1 --mode dual"}) {
    BOOST_TEST(passes(machine + forcing("broadcast", "rectangle"), "holes"), machine);
  }
}

BOOST_AUTO_TEST_CASE(long_reductions_reuse_their_scratch) {
  BOOST_TEST(passes("--shape 2x2x1 --mesh" + forcing("allreduce", "rectangle"), "long"));
  BOOST_TEST(passes("--shape 2x1x1 --mode dual" + forcing("allreduce", "multilevel"), "long"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(collective_promises)

BOOST_AUTO_TEST_CASE(reductions_keep_order_agree_and_work_in_place_whatever_is_forced) {
  for (const hal::Algorithm algorithm : reducers) {
    for (const std::string ranks : {"-n 3", "-n 5", "-n 6", "-n 8"}) {
      BOOST_TEST(passes(ranks + forcing_all(algorithm), "matrices agree"),
                 ranks << forcing_all(algorithm));
    }
    BOOST_TEST(succeeded(
        run("-n 6" + forcing_all(algorithm), "mpi_collectives", "broadcast allgather sums")));
  }
}

BOOST_AUTO_TEST_CASE(a_sum_on_the_tree_is_rounded_once) {
  BOOST_TEST(passes("-n 4" + forcing("allreduce", "tree"), "exact zeroes"));
  BOOST_TEST(passes("-n 7 --mode dual" + forcing("allreduce", "tree"), "exact zeroes"));
}

BOOST_AUTO_TEST_CASE(communicators_may_start_in_different_orders) {
  for (const hal::Algorithm algorithm :
       {hal::Algorithm::automatic, hal::Algorithm::tree, hal::Algorithm::rectangle}) {
    BOOST_TEST(passes("--shape 3x2x2" + forcing_all(algorithm), "orders late"));
    BOOST_TEST(passes("--shape 3x1x1 --mode vn -n 11" + forcing_all(algorithm), "orders late"));
  }
}

BOOST_AUTO_TEST_CASE(communicators_use_the_tree_while_classes_last) {
  const Outcome outcome = run("-n 8 --set collectives.show=true", "mpi_on_networks", "classes");
  BOOST_TEST(succeeded(outcome));
  BOOST_TEST(occurrences(outcome.errors, "allreduce of 4 bytes on 8 ranks: tree\n") == 2U * 15);
  BOOST_TEST(occurrences(outcome.errors, "allreduce of 4 bytes on 8 ranks: doubling\n") == 2U * 2);
}

BOOST_AUTO_TEST_CASE(a_broadcast_that_does_not_fit_is_an_error) {
  for (const char* algorithm : {"tree", "binomial", "rectangle", "multilevel"}) {
    BOOST_TEST(
        failed_saying(run("-n 2" + forcing("broadcast", algorithm), "mpi_on_networks", "lengths"),
                      "rank 0 sent 9000 bytes, and the buffer holds 8000"),
        algorithm);
  }
}

BOOST_AUTO_TEST_CASE(a_forced_algorithm_that_cannot_serve_says_so) {
  BOOST_TEST(contains(run("-n 3 --set collectives.show=true" + forcing("allreduce", "Ring"),
                          "mpi_on_networks", "matrices")
                          .errors,
                      "allreduce of 16 bytes on 3 ranks: doubling, since ring cannot serve"));
  BOOST_TEST(refused_saying(run("-n 2" + forcing("barrier", "ring"), "mpi_on_networks", "agree"),
                            "collectives.barrier must be one of auto, doubling, tree"));
}

BOOST_AUTO_TEST_CASE(dcmf_has_them_too) {
  BOOST_TEST(succeeded(run("--shape 2x2x2", "dcmf_collectives", "global geometries by_interrupt")));
  BOOST_TEST(succeeded(run("-n 11 --mode vn", "dcmf_collectives", "geometries global")));
  BOOST_TEST(failed_saying(run("-n 4", "dcmf_collectives", "root_outside"),
                           "which is not in the geometry"));
  BOOST_TEST(failed_saying(run("-n 2", "dcmf_collectives", "listed_twice"),
                           "a rank is 0, which is listed twice"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(collective_speed)

BOOST_AUTO_TEST_CASE(short_collectives_on_a_midplane) {
  const auto times =
      times_of("--shape 8x8x8", "barrier sum_int:4 sum_double:8 allgather:4 bcast:16384");
  const std::vector limits{1.5, 4.0, 6.0, 20.0, 25.0};
  for (std::size_t index = 0; index < limits.size(); ++index) {
    BOOST_TEST(times.at(index) <= limits[index]);
  }
}

BOOST_AUTO_TEST_CASE(a_long_broadcast_fills_six_links_and_minds_a_hole_little) {
  const auto times = times_of("--shape 3x3x3", "bcast:1048576 without=1 bcast:1048576");
  BOOST_TEST(1048576 / times.at(0) >= 1900);
  BOOST_TEST(times.at(1) <= 1.6 * times.at(0));
}

BOOST_AUTO_TEST_CASE(all_to_all_keeps_a_long_axis_busy) {
  const double bound = 32.0 * 8192 * 8 / 8 / 375;
  BOOST_TEST(bound / times_of("--shape 8x2x2", "alltoall:8192")[0] >= 0.85);
}

BOOST_AUTO_TEST_CASE(a_multilevel_broadcast_crosses_each_boundary_once) {
  static constexpr int bytes = 240'000;
  const auto time_with = [](const char* algorithm) {
    return times_of(
        "--shape 8x4x4 --machine two-site --stats two-site.json" + forcing("broadcast", algorithm),
        fmt::format("runs=1 root=21 bcast:{}", bytes))[0];
  };
  const double binomial = time_with("binomial");
  const double two_level = time_with("two_level");
  const double multilevel = time_with("multilevel");
  BOOST_TEST(2 * multilevel <= binomial);
  BOOST_TEST(multilevel < two_level);

  // One site, and six racks, get the data from outside. Notices add a few beats to each chunk.
  const auto boundaries = nlohmann::json::parse(read_file("two-site.json"))["boundaries"];
  const double beats = bytes / 240.0 * 17;
  for (const auto& [level, entries] : {std::pair{0U, 1}, std::pair{1U, 6}}) {
    const double crossings = boundaries[level]["torus_beats"].get<double>() / beats / entries;
    BOOST_TEST((crossings >= 1 && crossings < 1.1), crossings);
  }
}

BOOST_AUTO_TEST_SUITE_END()
