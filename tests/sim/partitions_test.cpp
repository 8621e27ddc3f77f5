// However the machine is cut, among threads, processes or hosts, a user sees the same.
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <numeric>

#include "input/usage_error.hpp"
#include "model/network.hpp"
#include "support/command.hpp"
#include "team/launch.hpp"

using namespace toroid::sim;
using namespace toroid::test;

namespace {

/// A command for each way, with a place for the subcommand and one for its other arguments.
std::vector<std::string> other_cuts() {
  std::vector<std::string> cuts{"toroid {} --threads 2 {}", "toroid {} --threads 3 {}"};
#ifdef TOROID_HOST_LAUNCHER
  cuts.insert(cuts.end(), {TOROID_HOST_LAUNCHER " -n 2 toroid {} {}",
                           TOROID_HOST_LAUNCHER " -n 4 toroid {} {}"});
#endif
  return cuts;
}

/// Returns the outcome on one thread. `files` are those that the command writes.
Outcome same_however_cut(const std::string& subcommand, const std::string& arguments,
                         const std::string& files = "",
                         const std::vector<std::string>& cuts = other_cuts()) {
  const auto attempt = [&](const std::string& cut) {
    return shell(fmt::format("rm -f {0}; ({1}); status=$?; cat /dev/null {0}; exit $status", files,
                             fmt::format(fmt::runtime(cut), subcommand, arguments)));
  };
  Outcome whole = attempt("toroid {} --threads 1 {}");
  for (const std::string& cut : cuts) {
    BOOST_TEST_CONTEXT(cut << ": " << arguments) {
      const Outcome parts = attempt(cut);
      BOOST_TEST(parts.status == whole.status);
      BOOST_TEST(parts.errors == whole.errors);
      BOOST_TEST((parts.output == whole.output));
    }
  }
  return whole;
}

const std::string solver = "\"$PROGRAMS\"/../bench/solver";

}  // namespace

BOOST_AUTO_TEST_SUITE(partitions)

BOOST_AUTO_TEST_CASE(output_statistics_and_trace_are_the_same) {
  const Outcome outcome = same_however_cut(
      "run",
      "--shape 3x3x2 --mode dual --fault corrupt=0.02 --stats s.json --trace t.json " + solver +
          " 3x3x4 4096 2",
      "s.json t.json");
  BOOST_TEST(succeeded(outcome));
  BOOST_TEST(contains(outcome.output, "36 ranks, 2 steps"));
  BOOST_TEST(contains(outcome.output, "\"digest\""));
}

BOOST_AUTO_TEST_CASE(lines_from_many_ranks_come_in_the_same_order) {
  write_file("lines.c", R"(
    #include <mpi.h>
    #include <stdio.h>
    int main(void) {
      int rank, ranks;
      MPI_Init(0, 0);
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      MPI_Comm_size(MPI_COMM_WORLD, &ranks);
      for (int round = 0; round < 3; ++round) {
        printf("%d of %d\n", rank, ranks);
        printf("round %d\n", round);
        MPI_Barrier(MPI_COMM_WORLD);
      }
      MPI_Finalize();
      return rank % 5;
    })");
  BOOST_TEST_REQUIRE(succeeded(shell("toroid-cc lines.c -o lines")));
  const Outcome outcome = same_however_cut("run", "--shape 3x2x2 --map random ./lines");
  BOOST_TEST(contains(outcome.output, "11 of 12\nround 2\n"));
  BOOST_TEST(failed_saying(outcome, "ranks 1, 6, 11 ended with status 1"));
}

BOOST_AUTO_TEST_CASE(hangs_and_failures_are_reported_alike) {
  const auto failure = [](const std::string& arguments) {
    return same_however_cut("run", arguments);
  };
  BOOST_TEST(
      failed_saying(failure("-n 8 \"$PROGRAMS\"/waiting lost_message"), "from rank 5 with tag 77"));
  BOOST_TEST(failed_saying(
      failure("-n 2 --set model.stuck_seconds=0.001 \"$PROGRAMS\"/waiting head_to_head"),
      "MPI_Send"));
  BOOST_TEST(failed_saying(failure("-n 4 " + solver + " 1x1x1 8 1"), "rank 0"));
  BOOST_TEST(failed_saying(
      same_however_cut("run", "--shape 2x2x2 --fault cut=1,1,1,-x@9 " + solver + " 2x2x2 8 1", "",
                       {other_cuts().front()}),
      "has not answered"));
  BOOST_TEST(refused_saying(failure("-n 8 ./missing"), "missing"));
  BOOST_TEST(refused_saying(failure("--shape 2x2x2 --stats /dev/full " + solver + " 2x2x2 8 1"),
                            "/dev/full"));
}

BOOST_AUTO_TEST_CASE(traffic_is_the_same_and_so_is_its_deadlock) {
  BOOST_TEST(succeeded(same_however_cut("traffic", "--shape 4x3x3 --load 0.7 --ticks 500 --json")));
  BOOST_TEST(failed_saying(
      same_however_cut(
          "traffic",
          "--shape 8x1x1 --pattern tornado --routing deterministic --load 1 --ticks 3000 "
          "--set router.bubble_rule=false"),
      "is full, and waits for"));
}

BOOST_AUTO_TEST_CASE(ranks_that_one_process_cannot_hold_go_into_several) {
  // Each rank keeps a file open.
  const std::string few_files = "ulimit -n 80; toroid {} {}";
  BOOST_TEST(succeeded(same_however_cut(
      "run", "--shape 5x4x4 --stats s.json " + solver + " 5x4x4 64 1", "s.json", {few_files})));

  write_file("kills.c", R"(
    #include <mpi.h>
    #include <signal.h>
    int main(void) {
      int rank;
      MPI_Init(0, 0);
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      if (rank == 31) raise(SIGKILL);
      return MPI_Finalize();
    })");
  BOOST_TEST(
      failed_saying(shell("toroid-cc kills.c -o kills && ulimit -n 80 && toroid run -n 32 ./kills"),
                    "a partition's process ended with signal 9"));
}

BOOST_AUTO_TEST_CASE(parcels_of_any_length_arrive_whole) {
  const auto parcel_of = [](unsigned member) {
    Parcel parcel(member * 100'000UL);
    std::iota(parcel.begin(), parcel.end(), member);
    return parcel;
  };
  Parcel expected = parcel_of(1);
  std::ranges::copy(parcel_of(2), std::back_inserter(expected));
  for (const bool as_processes : {false, true}) {
    unsigned agreed = 0;
    run_team({3, as_processes}, [&](Team& team) {
      const unsigned all = team.sum(team.pool(parcel_of(team.index())) == expected ? 1U : 0U);
      if (team.leads()) {
        agreed = all;
      }
    });
    BOOST_TEST(agreed == 3U);
  }
}

BOOST_AUTO_TEST_CASE(one_members_error_ends_them_all) {
  for (const bool as_processes : {false, true}) {
    const auto member = [](Team& team) {
      for (;; team.swap()) {
        if (team.index() == 2) {
          throw UsageError("no such thing");
        }
      }
    };
    BOOST_CHECK_EXCEPTION(
        run_team({3, as_processes}, member), UsageError,
        [](const UsageError& error) { return error.what() == std::string{"no such thing"}; });
  }
}

BOOST_AUTO_TEST_CASE(what_a_process_has_written_outlives_the_failure_of_another) {
  for (const bool killed : {false, true}) {
    const std::string path = write_file("left-open", "");
    const auto member = [&](Team& team) {
      if (team.index() == 1) {
        std::fputs("results", std::fopen(path.c_str(), "w"));
      }
      team.swap();
      if (team.index() == 2) {
        std::raise(killed ? SIGKILL : 0);
        throw std::runtime_error("failed");
      }
      // As it takes time to dispose of thousands of ranks.
      const std::shared_ptr<void> slow{nullptr, [&](void*) { usleep(team.index() * 50'000); }};
      team.swap();
    };
    BOOST_CHECK_THROW(run_team({3, true}, member), std::runtime_error);
    BOOST_TEST(read_file("left-open") == "results");
  }
}

BOOST_AUTO_TEST_CASE(a_failed_assertion_stops_every_member_in_good_order) {
  /// Injects at the last node, whether or not there is room.
  struct Flood final : Workload, Board {
    Board& board_of(toroid::torus::NodeId /*id*/) override { return *this; }

    Outlook act(Tick now) override {
      if (const toroid::torus::NodeId last{1}; partition->owns(last)) {
        const auto header = toroid::torus::Header::make({}, toroid::hal::kind::test, 0, 0, 0);
        partition->node(last).inject(0, header);
        partition->wake(last);
      }
      return {.next_action = now < Tick{100} ? now + 1 : Tick::never};
    }

    Partition* partition = nullptr;
  };
  Description machine;
  machine.assertions = true;
  const Blueprint blueprint{machine, {{2, 1, 1}}, 0};
  const auto [end, failures] = result_of_team({2}, [&](Team& team) {
    Flood flood;
    Network network{blueprint, team, flood};
    flood.partition = &network.partition();
    const Tick last = network.run();
    return std::pair{last, team.sum(network.failed_an_assertion() ? 1 : 0)};
  });
  BOOST_TEST(failures == 1);
  BOOST_TEST(count_of(end) < 100U);
}

BOOST_AUTO_TEST_SUITE_END()
