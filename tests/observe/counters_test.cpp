// --stats and --trace, against programs whose traffic is known.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "observe/findings/findings.hpp"
#include "support/command.hpp"

using namespace toroid;
using namespace toroid::test;
using Json = nlohmann::json;

namespace {

/// `file` is the last of the options.
Json file_from(const std::string& options, const std::string& arguments) {
  const Outcome outcome = run(options + " out.json", "observed", arguments + " && cat out.json");
  BOOST_REQUIRE(succeeded(outcome));
  return Json::parse(outcome.output);
}

std::uint64_t sum_of(const Json& numbers) {
  return std::accumulate(
      numbers.begin(), numbers.end(), std::uint64_t{0},
      [](std::uint64_t sum, const Json& each) { return sum + each.get<std::uint64_t>(); });
}

std::uint64_t sum_over(const Json& rows, const char* key) {
  Json sums;
  for (const Json& row : rows) {
    sums.push_back(sum_of(row.at(key)));
  }
  return sum_of(sums);
}

std::uint64_t count_in(const Json& histogram) {
  Json counts;
  for (const Json& bin : histogram.at("bins")) {
    counts.push_back(bin.at(2));
  }
  return sum_of(counts);
}

std::vector<Json> events_in(const Json& trace, const std::string& phase) {
  std::vector<Json> events;
  std::ranges::copy_if(trace.at("traceEvents"), std::back_inserter(events),
                       [&](const Json& event) { return event.at("ph") == phase; });
  return events;
}

/// The name of the slice to which a viewer would bind that end of an arrow.
std::string slice_round(const Json& trace, const Json& end) {
  std::string name;
  for (const Json& slice : events_in(trace, "X")) {
    const double since = end.at("ts").get<double>() - slice.at("ts").get<double>();
    if (slice.at("tid") == end.at("tid") && since >= 0 && since <= slice.at("dur")) {
      name = slice.at("name");
    }
  }
  return name;
}

Json volume(int messages, int bytes) { return {{"messages", messages}, {"bytes", bytes}}; }

}  // namespace

BOOST_AUTO_TEST_SUITE(counters)

BOOST_AUTO_TEST_CASE(mpi_is_counted_to_the_byte) {
  const Json stats = file_from("--shape 3x1x1 --mode dual --stats", "mpi_sizes");
  BOOST_REQUIRE(stats.at("per_rank").size() == 6);
  for (const Json& rank : stats.at("per_rank")) {
    BOOST_TEST(rank.at("protocols") == (Json{{"short", volume(2, 1 + 200)},
                                             {"eager", volume(2, 225 + 5001)},
                                             {"rendezvous", volume(2, 8193 + 30001)}}));
    BOOST_TEST(rank.at("calls").at("MPI_Sendrecv").at("count") == 6);
    BOOST_TEST(rank.at("calls").size() == 3);
  }
}

BOOST_AUTO_TEST_CASE(dcmf_is_counted_to_the_byte) {
  const Json rank = file_from("--shape 2x1x1 --stats", "dcmf_sizes").at("per_rank").at(1);
  const Json& protocols = rank.at("protocols");
  constexpr int region_handle = 16;
  BOOST_TEST(protocols.at("short").at("bytes") == 1 + 200 + region_handle);
  BOOST_TEST(protocols.at("eager") == volume(2, 225 + 5001));
  BOOST_TEST(protocols.at("rendezvous") == volume(2, 8193 + 30001));
  BOOST_TEST(protocols.at("put") == volume(1, 777));
  BOOST_TEST(protocols.at("get") == volume(1, 1234));
  BOOST_TEST(rank.at("calls").at("DCMF_Send").at("count") == 6);
}

BOOST_AUTO_TEST_CASE(a_link_carries_the_data_and_their_envelopes) {
  // Six labels, the lengths of two eager messages, and two offers.
  constexpr int forward = 1 + 200 + 225 + 5001 + 8193 + 30001 + 6 * 16 + 2 * 4 + 2 * 20;
  // Two remote gets of two descriptors each.
  constexpr int back = 2 * 2 * 32;
  for (const std::string faults : {"", "--fault corrupt=0.05"}) {
    const Json stats = file_from("--shape 3x1x1 " + faults + " --stats", "mpi_sizes");
    BOOST_REQUIRE(stats.at("links").size() == 6);
    for (const Json& link : stats.at("links")) {
      BOOST_TEST(sum_of(link.at("bytes")) == (link.at("way") == "+x" ? forward : back));
    }
    BOOST_TEST(stats.at("traffic").at(1).at(2) == forward);
    BOOST_TEST(sum_over(stats.at("links"), "retries") == stats.at("retransmissions"));
    BOOST_TEST((stats.at("retransmissions") > 0) == !faults.empty());
    BOOST_TEST((sum_over(stats.at("links"), "beats") == stats.at("link_beats")) == faults.empty());
  }
}

BOOST_AUTO_TEST_CASE(nothing_is_lost_between_tables) {
  const Outcome outcome = run("--shape 3x2x2 --stats out.json", "../bench/topology",
                              "halo 3x2x2 plain >/dev/null && cat out.json");
  const Json stats = Json::parse(outcome.output);
  std::uint64_t packets = 0;
  for (const Json& pair : stats.at("traffic")) {
    packets += pair.at(3).get<std::uint64_t>();
  }
  const Json& latency = stats.at("latency");
  BOOST_TEST(packets > 0);
  BOOST_TEST(count_in(latency.at("network")) == packets);
  BOOST_TEST(sum_of(latency.at("delivered")) == packets);
  BOOST_TEST(count_in(latency.at("hop")) == sum_over(stats.at("links"), "packets"));
  BOOST_TEST(sum_over(stats.at("links"), "busy") == stats.at("link_beats"));
  BOOST_TEST(sum_over(stats.at("tree_links"), "busy") == stats.at("tree_beats"));
  BOOST_TEST(stats.at("tree_beats") > 0);

  double longest = 0;
  for (const Json& rank : stats.at("per_rank")) {
    double in_calls = 0;
    for (const Json& call : rank.at("calls")) {
      in_calls += call.at("cycles").get<double>() / hal::cycles_per_tick;
    }
    const auto by_period =
        static_cast<double>(sum_of(rank.at("working")) + sum_of(rank.at("waiting")));
    BOOST_TEST(in_calls == by_period, boost::test_tools::tolerance(0.01));
    longest = std::max(longest, by_period + static_cast<double>(sum_of(rank.at("computing"))));
  }
  BOOST_TEST(longest == stats.at("ticks").get<double>(), boost::test_tools::tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(queue_peaks) {
  const Json ranks = file_from("--shape 2x1x1 --stats", "queues").at("per_rank");
  BOOST_TEST(ranks.at(1).at("peaks").at("unexpected") == 7);
  BOOST_TEST(ranks.at(1).at("peaks").at("posted") == 5);
  BOOST_TEST(ranks.at(1).at("peaks").at("reception") == 12);
  BOOST_TEST(ranks.at(0).at("peaks").at("injection") >= 1);
  BOOST_TEST(ranks.at(0).at("peaks").at("unexpected") == 0);
}

BOOST_AUTO_TEST_CASE(a_full_fifo_stalls_the_channel_that_leads_to_it) {
  const Json stats = file_from("--shape 3x1x1 --stats", "dcmf_slowly");
  const Json& link = *std::ranges::find_if(stats.at("links"), [](const Json& each) {
    return each.at("node").at(0) == 1 && each.at("way") == "+x";
  });
  const std::uint64_t stalled = sum_of(link.at("stalled"));
  BOOST_TEST(stalled > stats.at("ticks").get<std::uint64_t>() / 2);
  BOOST_TEST(link.at("stalls") == (Json{0, 0, 0, stalled}));
  BOOST_TEST(sum_of(stats.at("per_rank").at(2).at("fifo_full")) > stalled * 9 / 10);
}

BOOST_AUTO_TEST_CASE(arrows_run_from_sends_to_receives) {
  const Json trace = file_from("--shape 3x1x1 --trace", "rendezvous_slowly");
  const std::vector<Json> starts = events_in(trace, "s");
  const std::vector<Json> ends = events_in(trace, "f");
  BOOST_REQUIRE(starts.size() == 10);
  BOOST_REQUIRE(ends.size() == 10);
  for (std::size_t arrow = 0; arrow < starts.size(); ++arrow) {
    BOOST_TEST(starts[arrow].at("name") == "rendezvous, 40000 B");
    BOOST_TEST(starts[arrow].at("id") == ends[arrow].at("id"));
    BOOST_TEST(starts[arrow].at("ts") < ends[arrow].at("ts"));
    BOOST_TEST(slice_round(trace, starts[arrow]) == "MPI_Send");
    BOOST_TEST(slice_round(trace, ends[arrow]) == "MPI_Recv");
  }
  BOOST_TEST(
      events_in(file_from("--shape 3x1x1 --span 1ms:2.5ms --trace", "rendezvous_slowly"), "s")
          .size() < 4);
}

BOOST_AUTO_TEST_CASE(observing_changes_nothing_and_threads_change_no_file) {
  const auto results = [](const std::string& options) {
    const Outcome outcome =
        run("--shape 3x2x2 --mode dual --fault corrupt=0.01 " + options, "../examples/heat", "2");
    BOOST_REQUIRE(succeeded(outcome));
    return outcome.output;
  };
  const auto files = [](int threads) {
    return fmt::format(
        "--threads {0} --stats {0}.json --trace {0}.trace --follow 0:all --waves {0}.fst --span "
        ":1500",
        threads);
  };
  const std::string unobserved = results("");
  BOOST_TEST(results(files(1)) == unobserved);
  BOOST_TEST(results(files(3)) == unobserved);
  BOOST_TEST(succeeded(shell("cmp 1.json 3.json && cmp 1.trace 3.trace")));

  const std::string traffic = "toroid traffic --shape 3x3x2 --load 1.5 --ticks 300 --json";
  BOOST_TEST(shell(traffic + " --trace 1.trace --waves 1.fst").output == shell(traffic).output);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(observed_packets)

BOOST_AUTO_TEST_CASE(a_followed_packet_shows_each_hop_channel_and_wait) {
  // The second packet finds the link from 1,0,0 taken by the first.
  write_file("two.toml", R"(format = 1
packet = [{from = [1, 0, 0], to = [2, 0, 0]},
          {from = [0, 0, 0], to = [2, 1, 0], routing = "deterministic"}])");
  const Outcome outcome = shell(
      "toroid traffic --shape 5x3x1 --packets two.toml --trace out.json --follow 0:all >/dev/null "
      "&& cat out.json");
  BOOST_REQUIRE(succeeded(outcome));
  std::vector<std::string> steps;
  for (const Json& slice : events_in(Json::parse(outcome.output), "X")) {
    steps.push_back(fmt::format("{} {}", slice.at("name").get<std::string>(),
                                slice.at("args").value("waited_ticks", 0)));
  }
  const std::vector<std::string> expected{"(0,0,0) +x escape 0", "(1,0,0) +x escape 15", "waits 0",
                                          "(2,0,0) +y escape 0", "(2,1,0) to DMA 0"};
  BOOST_TEST(steps == expected, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(series_and_histograms_lose_nothing) {
  sim::Series series;
  series.cover(sim::Tick{5}, sim::Tick{1000});
  series.add(sim::Tick{70'000}, 3);
  series.recut(sim::Periods::covering(sim::Tick{70'000}, 16));
  BOOST_TEST(series.sums == (std::vector<std::uint64_t>{995, 0, 0, 0, 0, 0, 0, 0, 3}));

  for (std::uint64_t value = 0; value < std::uint64_t{1} << 60; value += value / 13 + 1) {
    const std::size_t bin = sim::Histogram::bin_of(value);
    BOOST_REQUIRE(sim::Histogram::least_in(bin) <= value);
    BOOST_REQUIRE(sim::Histogram::least_in(bin + 1) > value);
  }
}

BOOST_AUTO_TEST_SUITE_END()
