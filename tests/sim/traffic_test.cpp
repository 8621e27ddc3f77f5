#include <algorithm>

#include "machine/geometry.hpp"
#include "support/command.hpp"
#include "traffic/experiment.hpp"

using namespace toroid;
using namespace toroid::sim;
using namespace toroid::test;

namespace {

constexpr std::array routings{Routing::adaptive, Routing::deterministic, Routing::priority};

Experiment on(const std::string& size, bool wraps = true) {
  Experiment experiment;
  experiment.machine.assertions = true;
  experiment.shape = {parse_size(size), wraps};
  return experiment;
}

Measurement drained(const Experiment& experiment) {
  Measurement result = measure(experiment);
  BOOST_TEST(result.fault == "");
  BOOST_TEST(result.injected_packets > 0U);
  BOOST_TEST(result.delivered_packets == result.injected_packets);
  BOOST_TEST(result.residue.packets == 0U);
  BOOST_TEST(result.residue.missing_tokens == 0U);
  return result;
}

Measurement loaded(Experiment experiment, Pattern pattern, Routing routing, double load,
                   std::uint64_t ticks) {
  experiment.pattern = pattern;
  experiment.routing = routing;
  experiment.load = load;
  experiment.ticks = ticks;
  return drained(experiment);
}

Measurement sent(Experiment experiment, const std::vector<ChosenPacket>& packets) {
  experiment.chosen = packets;
  return drained(experiment);
}

ChosenPacket packet(const torus::Coordinates& from, const torus::Coordinates& to, Routing routing,
                    std::uint32_t bytes = 240) {
  return {Tick{0}, from, to, bytes, routing, {}, false};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sim_router)

BOOST_AUTO_TEST_CASE(all_pairs_on_degenerate_axes_return_every_token) {
  for (const std::string size : {"1x1x1", "2x1x1", "2x2x2", "3x2x1", "5x3x2"}) {
    for (const bool wraps : {true, false}) {
      const Experiment experiment = on(size, wraps);
      const torus::Shape& shape = experiment.shape;
      Random random{1, 0};
      std::vector<ChosenPacket> packets;
      for (std::uint32_t pair = 0; pair < shape.nodes() * shape.nodes(); ++pair) {
        for (const Routing routing : routings) {
          packets.push_back(packet(shape.coordinates_of(torus::NodeId{pair / shape.nodes()}),
                                   shape.coordinates_of(torus::NodeId{pair % shape.nodes()}),
                                   routing, random.below(241)));
        }
      }
      const Measurement result = sent(experiment, packets);
      BOOST_REQUIRE(result.arrivals.size() == packets.size());
      for (std::size_t index = 0; index < packets.size(); ++index) {
        BOOST_REQUIRE(result.arrivals[index].packet == index &&
                      result.arrivals[index].at == packets[index].to);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_hop_takes_two_ticks_and_a_chunk_two_more) {
  const auto arrival = [](const torus::Coordinates& to, std::uint32_t bytes) {
    return count_of(
        sent(on("8x8x8"), {packet({0, 0, 0}, to, Routing::adaptive, bytes)}).arrivals.at(0).tick);
  };
  BOOST_TEST(arrival({3, 6, 4}, 240) - arrival({1, 0, 0}, 240) == 2U * 8);
  BOOST_TEST(arrival({1, 0, 0}, 240) - arrival({1, 0, 0}, 16) == 2U * 7);
  BOOST_TEST(arrival({1, 0, 0}, 17) - arrival({1, 0, 0}, 0) == 2U);
}

BOOST_AUTO_TEST_CASE(all_six_links_run_at_once_with_no_gaps) {
  const Experiment experiment = on("4x4x4");
  for (const Routing routing : routings) {
    std::vector<ChosenPacket> packets;
    for (int round = 0; round < 50; ++round) {
      for (const torus::Direction way : torus::directions) {
        packets.push_back(packet({}, experiment.shape.neighbour({}, way), routing));
        packets.push_back(packet(experiment.shape.neighbour({}, way), {}, routing));
      }
    }
    const std::vector<Arrival> arrivals = sent(experiment, packets).arrivals;
    const std::uint64_t ticks = count_of(std::ranges::max(arrivals, {}, &Arrival::tick).tick);
    BOOST_TEST((ticks >= 50 * 17U && ticks < 50 * 17U * 5 / 4), ticks);
  }
}

BOOST_AUTO_TEST_CASE(hints_choose_the_way_and_deposit_leaves_copies) {
  ChosenPacket round_the_back = packet({1, 0, 0}, {2, 0, 0}, Routing::deterministic);
  round_the_back.hints = {torus::Direction::minus_x};
  round_the_back.deposit = true;
  std::vector<std::uint32_t> visited;
  for (const Arrival& arrival : sent(on("5x2x2"), {round_the_back}).arrivals) {
    visited.push_back(arrival.at[0]);
  }
  BOOST_TEST(visited == (std::vector<std::uint32_t>{0, 4, 3, 2}), boost::test_tools::per_element());
  BOOST_TEST(sent(on("5x2x2", false), {round_the_back}).mean_hops == 1);
}

BOOST_AUTO_TEST_CASE(the_priority_channel_overtakes) {
  // Forty packets queue for the +x link; one more, bound for (1,1,0), comes after them.
  const auto latency_of_last = [](Routing routing) {
    std::vector<ChosenPacket> packets(20, packet({0, 0, 0}, {1, 0, 0}, Routing::deterministic));
    packets.insert(packets.end(), 20, packet({7, 0, 0}, {1, 0, 0}, Routing::deterministic));
    packets.push_back(packet({0, 0, 0}, {1, 1, 0}, routing));
    packets.back().tick = Tick{30};
    return sent(on("8x8x1"), packets).arrivals.back().tick - Tick{30};
  };
  BOOST_TEST(latency_of_last(Routing::deterministic) > 100U);
  BOOST_TEST(latency_of_last(Routing::priority) < 45U);
}

BOOST_AUTO_TEST_CASE(adaptive_packets_spread_over_several_paths) {
  const auto finish = [](Routing routing) {
    return count_of(sent(on("4x4x4"), {60, packet({0, 0, 0}, {1, 1, 1}, routing)}).ticks);
  };
  BOOST_TEST(finish(Routing::deterministic) > 60 * 17U);
  BOOST_TEST(finish(Routing::adaptive) < 60 * 17U * 3 / 4);
}

BOOST_AUTO_TEST_CASE(uniform_traffic_at_full_load_sustains_its_rate) {
  const Measurement result = loaded(on("8x8x8"), Pattern::uniform, Routing::adaptive, 1.0, 6000);
  BOOST_TEST(result.accepted >= 0.85);
  BOOST_TEST(result.mean_hops == 6.012, boost::test_tools::tolerance(0.005));
}

BOOST_AUTO_TEST_CASE(every_pattern_drains_from_overload) {
  for (const Pattern pattern : {Pattern::uniform, Pattern::neighbour, Pattern::transpose,
                                Pattern::tornado, Pattern::hotspot}) {
    for (const Routing routing : routings) {
      loaded(on("5x4x3"), pattern, routing, 6, 600);
      loaded(on("5x4x3", false), pattern, routing, 6, 600);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_light_load_is_carried_over_the_pattern_s_distance) {
  for (const auto& [pattern, hops] :
       {std::pair{Pattern::neighbour, 1.0}, {Pattern::tornado, 6.0}, {Pattern::transpose, 2.4}}) {
    const Measurement result = loaded(on("5x5x5"), pattern, Routing::adaptive, 0.2, 4000);
    BOOST_TEST(result.mean_hops == hops, boost::test_tools::tolerance(0.03));
    BOOST_TEST(result.accepted == 0.2, boost::test_tools::tolerance(0.05));
  }
}

BOOST_AUTO_TEST_CASE(threads_and_idle_skipping_change_no_digest) {
  const auto digest = [](unsigned threads, bool skip_idle, double load) {
    Experiment experiment = on("4x3x3");
    experiment.threads = threads;
    experiment.machine.skip_idle = skip_idle;
    return loaded(experiment, Pattern::hotspot, Routing::adaptive, load, 1500).digest;
  };
  for (const double load : {0.01, 4.0}) {
    BOOST_TEST(digest(1, true, load) == digest(1, false, load));
    BOOST_TEST(digest(1, true, load) == digest(2, true, load));
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(sim_traffic_command)

BOOST_AUTO_TEST_CASE(a_saturated_ring_needs_the_bubble_rule) {
  for (const std::string routing : {"deterministic", "priority"}) {
    const std::string command =
        "toroid traffic --shape 8x1x1 --pattern tornado --load 2 --json --set "
        "model.assertions=true --routing " +
        routing;
    BOOST_TEST(succeeded(shell(command)));
    const Outcome stuck = shell(command + " --set router.bubble_rule=false");
    BOOST_TEST(failed_saying(stuck, "the cycle of full buffers"));
    BOOST_TEST(failed_saying(stuck, "channel is full, and waits for node (0,0,0) input +x"));
    BOOST_TEST(std::ranges::count(stuck.errors, '\n') == 2 + 8);
    BOOST_TEST(json_number(stuck.output, "ticks") < 2000);
  }
}

BOOST_AUTO_TEST_CASE(a_sweep_has_a_row_for_each_load) {
  BOOST_TEST(shell("toroid traffic --shape 2x2x2 --ticks 500 --sweep | wc -l").output == "11\n");
  BOOST_TEST(
      shell("toroid traffic --shape 2x2x2 --ticks 500 --load 0,0.5 --json | grep -c accepted")
          .output == "2\n");
  BOOST_TEST(refused_saying(shell("toroid traffic --load 7"), "--load"));
}

BOOST_AUTO_TEST_CASE(a_packet_file_reads_as_people_save_it) {
  const std::string command = "toroid traffic --shape 4x4x4 --packets ";
  write_file(
      "clean.toml",
      "[[packet]]\ntick = 1000000\nfrom = [0, 0, 0]\nto = [1, 2, 0]\nrouting = \"priority\"\n");
  write_file("saved.toml",
             "\xef\xbb\xbf# mine\r\n\r\n[[Packet]]\r\n Tick=1_000_000\r\nFROM=[0,0,0,]\r\nto = [ "
             "1,2,0 ]\r\nrouting='Priority'");
  const Outcome clean = shell(command + "clean.toml");
  BOOST_TEST(contains(clean.output, "(1,2,0)  1000000  1000026"));
  BOOST_TEST(shell(command + "saved.toml").output == clean.output);

  write_file("outside.toml", "[[packet]]\nfrom = [0, 0, 0]\nto = [1, 4, 0]\n");
  BOOST_TEST(
      refused_saying(shell(command + "outside.toml"),
                     "outside.toml:3: on 4x4x4, the y of to must be a whole number from 0 to 3"));
  BOOST_TEST(succeeded(shell(command + source_path("examples/packets.toml"))));
}

BOOST_AUTO_TEST_SUITE_END()
