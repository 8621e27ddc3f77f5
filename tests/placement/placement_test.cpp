#include "support/benchmark.hpp"

using namespace toroid::test;

namespace {

Outcome with_map(std::string_view text, const std::string& options = "-n 3") {
  write_file("my map", text);
  return run("--shape 4x3x2 --mode dual --map 'my map' " + options, "reordering", "places");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(rank_maps)

BOOST_AUTO_TEST_CASE(a_file_reads_the_same_however_it_was_written) {
  for (const std::string_view text :
       {"3 2 1 1\n0 0 0 0\n1 2 0 0\n",
        "\xef\xbb\xbf# mine\r\n\r\n3,2, 1,1\r\n\t0\t0\t0  # the origin\r\n1 2 0",
        "3 2 1 1\r0 0 0\r1 2 0\r2 2 0\r"}) {
    const Outcome outcome = with_map(text);
    BOOST_TEST(succeeded(outcome));
    BOOST_TEST(outcome.errors == "3211\n0000\n1200\n");
  }
}

BOOST_AUTO_TEST_CASE(errors_name_the_line) {
  BOOST_TEST(refused_saying(with_map("0 0 0\n\n1 0 0\n0 0 0 0\n"),
                            "my map:4: core 0 of node (0,0,0) was given already, on line 1"));
  BOOST_TEST(refused_saying(with_map("0 0 0\n0 3 0\n"), R"(my map:2: Y is "3")"));
  BOOST_TEST(refused_saying(with_map("0 0 0 2\n"), R"(my map:1: T is "2")"));
  BOOST_TEST(refused_saying(with_map("0 -1 0\n"), R"(my map:1: Y is "-1")"));
  BOOST_TEST(refused_saying(with_map("0 0\n"), "my map:1: expected X Y Z"));
  BOOST_TEST(refused_saying(with_map("0 0 0\n1 0 0\n"),
                            "my map:2: the map ends after 2 places, and the job has 3 ranks"));
}

BOOST_AUTO_TEST_CASE(scattered_ranks_exchange_and_reduce) {
  for (const std::string options :
       {"--shape 5x4x3 -n 7", "--shape 3x2x2 --mode vn -n 9", "--shape 2x2x2"}) {
    BOOST_TEST(succeeded(run("--map random " + options, "mpi_point_to_point", "all_pairs")));
    BOOST_TEST(succeeded(run("--map random " + options, "mpi_random_collectives", "random")));
  }
}

BOOST_AUTO_TEST_CASE(gemini_pairs_ranks_along_a_slow_y) {
  const std::string gemini = "--machine gemini --shape 2x2x1";
  BOOST_TEST(run(gemini, "reordering", "places").errors ==
             "0000\n1000\n0001\n1001\n0100\n1100\n0101\n1101\n");
  BOOST_TEST(time_of_study(gemini, "pair 4 100000") / time_of_study(gemini, "pair 1 100000") == 2,
             boost::test_tools::tolerance(0.03));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(reordering)

BOOST_AUTO_TEST_CASE(neighbours_are_right) {
  for (const std::string options :
       {"--shape 4x2x2", "--shape 4x4x2 --map random -n 13", "--machine gemini --shape 2x3x1"}) {
    BOOST_TEST(succeeded(run(options, "reordering", "grid graph")));
  }
}

BOOST_AUTO_TEST_CASE(a_poor_order_becomes_twice_as_quick) {
  for (const std::string options :
       {"--machine gemini --shape 4x4x2", "--shape 4x4x4 --map random"}) {
    const double plain = time_of_study(options, "halo 4x4x4 plain");
    BOOST_TEST(time_of_study(options, "halo 4x4x4 reorder") < plain / 2);
    BOOST_TEST(time_of_study(options, "halo 4x4x4 graph") < plain / 2);
  }
}

BOOST_AUTO_TEST_CASE(a_scattered_job_gains_from_shorter_routes) {
  const std::string scattered = "--shape 6x4x4 -n 32 --map random";
  BOOST_TEST(time_of_study(scattered, "halo 4x4x2 reorder") <
             time_of_study(scattered, "halo 4x4x2 plain"));
}

BOOST_AUTO_TEST_CASE(a_good_order_stays_good) {
  BOOST_TEST(time_of_study("--shape 4x3x2", "halo 2x3x4 reorder") <
             1.02 * time_of_study("--shape 4x3x2", "halo 2x3x4 plain"));
}

BOOST_AUTO_TEST_SUITE_END()
