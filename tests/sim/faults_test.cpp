#include <fmt/format.h>

#include "support/command.hpp"

using namespace toroid::test;

namespace {

const std::string tree_cases = "barriers broadcasts wide_operands claims opposite_orders";

/// Its status says that every queue has drained and every token is back.
std::string drained(const std::string& options) {
  const Outcome outcome = traffic(options);
  BOOST_TEST(succeeded(outcome));
  BOOST_TEST(json_number(outcome.output, "delivered_packets") ==
             json_number(outcome.output, "injected_packets"));
  return outcome.output;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sim_faults)

BOOST_AUTO_TEST_CASE(a_saturated_network_drains_under_heavy_damage) {
  for (const char* routing : {"adaptive", "deterministic", "priority"}) {
    for (const char* machine :
         {"--shape 8x1x1 --pattern tornado", "--shape 4x3x2", "--shape 4x2x2 --machine two-site"}) {
      const std::string result = drained(
          fmt::format("{} --routing {} --load 3 --ticks 1500 --fault corrupt=0.2 --fault drop=0.1",
                      machine, routing));
      BOOST_TEST(json_number(result, "retransmissions") > 100);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_sound_machine_retries_nothing_however_slow_its_links) {
  const std::string slow = "--shape 4x2x2 --machine two-site --fault jitter=5";
  BOOST_TEST(json_number(drained(slow + " --load 2 --ticks 1000"), "retransmissions") == 0);
  BOOST_TEST(json_number(stats_of(slow, "tree_drivers", tree_cases), "retransmissions") == 0);
}

BOOST_AUTO_TEST_CASE(one_packet_in_ten_thousand_costs_under_two_percent) {
  const std::string saturated = "--shape 2x1x1 --load 3 --ticks 400000";
  const std::string damaged = drained(saturated + " --fault corrupt=0.0001");
  BOOST_TEST(json_number(damaged, "retransmissions") > 0);
  BOOST_TEST(json_number(damaged, "accepted") > 0.98 * json_number(drained(saturated), "accepted"));
}

BOOST_AUTO_TEST_CASE(programs_give_right_results) {
  for (const std::string faults :
       {" --fault corrupt=0.01", " --fault corrupt=0.1 --fault drop=0.1 --fault jitter=2"}) {
    for (const auto& [machine, program, cases] : std::initializer_list<std::array<std::string, 3>>{
             {"--shape 3x2x2", "mpi_point_to_point", "all_pairs order_across_protocols"},
             {"--shape 5x1x1 --mesh --mode dual", "mpi_collectives", "broadcast alltoall sums"},
             {"--shape 3x2x1", "dcmf_messages", "multicast"},
             {"--shape 4x2x2", "dma_drivers", "all_get_from_all"},
             {"--shape 5x3x1 --mode dual", "tree_drivers", tree_cases},
             {"--shape 4x2x2 --machine two-site", "tree_drivers", tree_cases}}) {
      BOOST_TEST(json_number(stats_of(machine + faults, program, cases), "failed_checks") > 0);
    }
  }
}

BOOST_AUTO_TEST_CASE(faults_depend_on_the_seed_and_on_nothing_else) {
  const auto digest = [](const std::string& options) {
    return json_text(
        stats_of("--shape 3x3x2 --fault corrupt=0.1 --fault drop=0.05 --fault jitter=1 " + options,
                 "mpi_collectives", "sums"),
        "digest");
  };
  const std::string usual = digest("");
  BOOST_TEST(digest("--threads 2") == usual);
  BOOST_TEST(digest("--set model.skip_idle=false") == usual);
  BOOST_TEST(digest("--seed 2") != usual);
}

BOOST_AUTO_TEST_CASE(a_stalled_link_only_delays) {
  write_file("faults.toml",
             R"(faults = ["stall=0,0,0,+x@0+20000", "STALL = 0, 0, 0, tree @ 0 + 20000"])");
  for (const auto& [program, cases] :
       {std::pair{"mpi_point_to_point", "all_pairs"}, {"tree_drivers", "broadcasts"}}) {
    const std::string stats = stats_of("--shape 3x1x1 --fault faults.toml", program, cases);
    BOOST_TEST((json_number(stats, "ticks") > 20000 && json_number(stats, "retransmissions") > 0));
  }
}

BOOST_AUTO_TEST_CASE(a_slow_core_takes_longer_over_its_own_work) {
  const auto ticks = [](const std::string& fault) {
    return json_number(
        stats_of("--shape 2x1x1 --mode dual -n 3 " + fault, "stress_messages", "1 2"), "ticks");
  };
  const double usual = ticks("");
  const double slowed = ticks("--fault slow=1,0,0,0:20");
  BOOST_TEST((slowed > 8 * usual && slowed < 20 * usual));
  const double later = ticks(fmt::format("--fault slow=1,0,0,0:20@{:.0f}", usual / 2));
  BOOST_TEST((later > 2 * usual && later < 0.8 * slowed));
  BOOST_TEST(ticks("--fault slow=1,0,0,1:20") == usual, "that core has no rank");
}

BOOST_AUTO_TEST_CASE(a_cut_link_is_named_if_it_is_needed) {
  const Outcome cut =
      run("--shape 3x1x1 --fault cut=2,0,0,+x@100", "mpi_point_to_point", "all_pairs");
  BOOST_TEST(failed_saying(cut, "a link has not answered for 65,536 ticks"));
  BOOST_TEST((contains(cut.errors, "node (0,0,0)") && contains(cut.errors, "node (2,0,0)")));
  BOOST_TEST(failed_saying(run("--shape 3x1x1 --fault cut=0,0,0,tree", "tree_drivers", "barriers"),
                           "the tree's link"));
  BOOST_TEST(
      failed_saying(traffic("--shape 4x4x1 --ticks 300 --fault cut=1,1,0,-y@1"), "y neighbour"));
  BOOST_TEST(succeeded(run("--shape 3x1x1 --fault cut=0,0,0,+x", "tree_drivers", "barriers")));
}

BOOST_AUTO_TEST_CASE(a_dead_link_cannot_be_masked) {
  BOOST_TEST(failed_saying(run("-n 2 --fault cut=0,0,0,+x@1500 --fault cut=0,0,0,-x@1500",
                               "dcmf_one_sided", "stale_region_masked"),
                           "a link has not answered"));
}

BOOST_AUTO_TEST_CASE(a_stopped_node_is_named) {
  for (const char* tick : {"0", "300", "1000", "3000"}) {
    for (const auto& [program, cases] : {std::pair{"mpi_point_to_point", "every_length"},
                                         {"tree_drivers", "barriers broadcasts wide_operands"}}) {
      BOOST_TEST(failed_saying(
          run(fmt::format("--shape 3x1x1 --fault stop=1,0,0@{}", tick), program, cases),
          "node (1,0,0)"));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_bad_fault_is_refused_with_its_form) {
  write_file("bad.toml", "faults = [\n'drop=0.1',\n'drop']");
  for (const auto& [fault, complaint] : {std::pair{"melt=1", "give corrupt=, drop="},
                                         {"corrupt=1.5", "with P from 0 to 1"},
                                         {"corrupt=nan", "with P from 0 to 1"},
                                         {"drop=-0.1", "with P from 0 to 1"},
                                         {"jitter=16", "from 0 to 15"},
                                         {"cut=0,0,0", "give cut=X,Y,Z,LINK[@TICK]"},
                                         {"cut=0,0,0,up", "LINK is +x"},
                                         {"stall=0,0,0,+x@5", "@TICK+TICKS"},
                                         {"cut=3,0,0,+x", "node (3,0,0), which is outside 3x1x1"},
                                         {"cut=0,0,0,+y", "a link that node (0,0,0) lacks: +y"},
                                         {"cut=1,0,0,tree", "the root of the tree"},
                                         {"stop=0,0,0", "stop is for programs"},
                                         {"slow=0,0,0,0:2", "slow is for programs"},
                                         {"slow=0,0,0,4:2", "CORE from 0 to 3"},
                                         {"slow=0,0,0,0:0", "FACTOR from 1 to 1000"},
                                         {"bad.toml", "bad.toml:3: bad fault \"drop\""},
                                         {"absent.toml", "cannot read the fault file"}}) {
    BOOST_TEST(refused_saying(traffic(fmt::format("--shape 3x1x1 --fault {}", fault)), complaint));
  }
}

BOOST_AUTO_TEST_SUITE_END()
