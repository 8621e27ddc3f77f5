#include <fmt/format.h>

#include "support/command.hpp"

using namespace toroid::test;

namespace {

std::string cutting(std::initializer_list<const char*> links) {
  return fmt::format(" --fault cut={}", fmt::join(links, " --fault cut="));
}

/// It leaves node (0,0,0) one link, and breaks a ring along X in two places.
const std::string battered =
    "--shape 4x3x2" +
    cutting({"0,0,0,+x", "0,0,0,-x", "0,0,0,+y", "0,0,0,+z", "0,0,0,-z", "1,1,1,+x", "3,1,1,+x"});

/// What is left of it is one winding line.
const std::string winding =
    "--shape 3x3x1 --mesh" + cutting({"0,0,0,+y", "1,0,0,+y", "1,1,0,+y", "2,1,0,+y"});

}  // namespace

BOOST_AUTO_TEST_SUITE(sim_detours)

BOOST_AUTO_TEST_CASE(a_saturated_network_drains) {
  for (const std::string& machine :
       {battered, winding, "--shape 8x1x1 --pattern tornado" + cutting({"3,0,0,-x"}),
        battered + " --fault corrupt=0.1"}) {
    for (const char* routing : {"adaptive", "deterministic", "priority"}) {
      BOOST_TEST(succeeded(traffic(
                     fmt::format("{} --routing {} --load 3 --ticks 1000", machine, routing))),
                 machine << " " << routing);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_packet_takes_the_short_way_round) {
  write_file("one.toml", "[[packet]]\nfrom = [1, 1, 1]\nto = [2, 1, 1]\n");
  const Outcome outcome = traffic("--shape 4x4x4 --packets one.toml" + cutting({"2,1,1,-x"}));
  BOOST_REQUIRE(succeeded(outcome));
  BOOST_TEST(json_number(outcome.output, "mean_hops") == 3);
}

BOOST_AUTO_TEST_CASE(messages_and_every_collective_go_round) {
  for (const std::string& machine : {battered, winding + " --mode dual"}) {
    BOOST_TEST(succeeded(run(machine, "mpi_point_to_point", "all_pairs order_across_protocols")));
    BOOST_TEST(succeeded(run(machine, "every_algorithm", "1 2")));
  }
  BOOST_TEST(succeeded(
      run("--shape 3x2x1" + cutting({"0,0,0,+x", "0,0,0,-x"}), "dcmf_messages", "multicast")));
}

BOOST_AUTO_TEST_CASE(collectives_keep_off_a_tree_that_is_cut) {
  const std::string machine = "--shape 3x2x2" + cutting({"0,0,0,tree"});
  BOOST_TEST(succeeded(run(machine, "mpi_collectives", "barrier broadcast allgather sums")));
  BOOST_TEST(succeeded(run(machine, "mpi_on_networks", "orders")));
  BOOST_TEST(succeeded(run(machine, "dcmf_collectives", "global")));
  BOOST_TEST(succeeded(run(machine, "dcmf_collectives", "geometries")));
}

BOOST_AUTO_TEST_CASE(threads_change_nothing) {
  const auto digest = [](const std::string& threads) {
    return json_text(traffic(battered + " --ticks 500 --threads " + threads).output, "digest");
  };
  BOOST_TEST(digest("1") == digest("2"));
}

BOOST_AUTO_TEST_CASE(a_machine_in_pieces_is_refused) {
  BOOST_TEST(refused_saying(run(winding + cutting({"1,2,0,+x"}), "mpi_collectives", "sums"),
                            "into 2 pieces: nodes (0,0,0) (1,0,0) (2,0,0) (0,1,0) (1,1,0) (2,1,0) "
                            "(0,2,0) (1,2,0); node (2,2,0)"));
  BOOST_TEST(refused_saying(traffic(battered + cutting({"0,2,0,+y"})),
                            "node (0,0,0); nodes (1,0,0) (2,0,0) (3,0,0) (0,1,0) (1,1,0) (2,1,0) "
                            "(3,1,0) (0,2,0) and 15 more"));
}

BOOST_AUTO_TEST_CASE(what_cannot_go_round_is_refused) {
  BOOST_TEST(
      refused_saying(traffic("--shape 32x32x9" + cutting({"0,0,0,+x"})), "at most 8192 nodes"));
  BOOST_TEST(failed_saying(run("--shape 5x2x1" + cutting({"0,1,0,+x"}), "dma_drivers", "deposit"),
                           "a deposit on a machine with dead links"));
  write_file("line.toml", "[[packet]]\nfrom = [0, 0, 0]\nto = [2, 0, 0]\ndeposit = true\n");
  BOOST_TEST(refused_saying(traffic(battered + " --packets line.toml"), "no deposit packets"));
}

BOOST_AUTO_TEST_SUITE_END()
