#include "hil/benches.hpp"

using namespace toroid::test;

namespace {

/// Rank 0 is a process, and rank 1 is simulated.
Outcome trial(const std::string& arguments, const std::string& head = "") {
  return hil("shape = '2x1x1'\n" + head + R"(
    [processes]
    ranks = [0]
    program = "trials_link"
    [simulated]
    program = "trials")",
             arguments);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(hil_sockets)

BOOST_AUTO_TEST_CASE(the_suite_passes_and_replays) {
  const std::string bench = example_bench("sockets");
  const Outcome outcome = check_conformance(bench);
  BOOST_TEST(number_in_report("frames_sent_again") == 0);
  check_replay(bench + "launch = ['false']", outcome);
}

BOOST_AUTO_TEST_CASE(the_suite_passes_over_loopback_among_simulated_ranks) {
  check_conformance(R"(shape = "2x2x1"
    mode = "VN"
    mesh = true
    set = ["model.assertions=true"]
    [processes]
    ranks = [0, 6, 13]
    listen = "127.0.0.1:0")");
  BOOST_TEST(
      refused_saying(shell("toroid hil bench.toml --replay link.log"), "cannot be replayed"));
}

BOOST_AUTO_TEST_CASE(a_handler_does_nothing_until_its_interrupt_is_known_to_be_clear) {
  BOOST_TEST(succeeded(hil("shape = '2x1x1'\n[processes]", "interrupts --log link.log")));
  const Outcome after_each_clear = shell(
      R"(toroid hil --show link.log | grep 'from rank 0: data' | grep -v memory_data |
         grep -A1 -F 'write_register group[0].1' | grep -vF -e 'write_register group[0].1' -e -- |
         cut -d= -f3 | cut -d' ' -f2- | sort -u)");
  BOOST_TEST(after_each_clear.output == "read_register group[0].1 value\n");
}

BOOST_AUTO_TEST_CASE(a_users_own_program_runs_and_its_status_counts) {
  write_file("own.c", R"(#include <mpi.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <sys/wait.h>
    #include <unistd.h>
    int main(int argc, char** argv) {
      int rank, sum;
      MPI_Init(&argc, &argv);
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      if (fork() == 0) exit(9);
      wait(NULL);
      char* data = calloc(1, 20000);
      if (rank == 0) data[19999] = 7;
      MPI_Bcast(data, 20000, MPI_BYTE, 0, MPI_COMM_WORLD);
      MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
      if (rank == 2) printf("%d %d", sum, data[19999]);
      MPI_Finalize();
      exit(argc > 1 && rank == 1 ? 3 : 0);
    })");
  BOOST_TEST(succeeded(shell("toroid-cc --target=link own.c -o own")));
  const std::string bench = "shape = '3x1x1'\n[processes]\nprogram = 'own'";
  const Outcome outcome = hil(bench);
  BOOST_TEST(succeeded(outcome));
  BOOST_TEST(outcome.output == "3 7");
  BOOST_TEST(failed_saying(hil(bench, "'$(fail)'"), "rank 1 ended with status 3"));
  BOOST_TEST(failed_saying(shell("./own"), "TOROID_LINK: not set"));
}

BOOST_AUTO_TEST_CASE(only_the_token_and_an_awaited_rank_admit_a_process) {
  write_file("launch", R"(TOROID_TOKEN=${TOROID_TOKEN%?}x "$@" 2>wrong_token
    TOROID_RANK=1 "$@" 2>wrong_rank
    stat -c %a "${TOROID_LINK%/*}" >mode
    echo "$TOROID_TOKEN" >token
    exec "$@")");
  BOOST_TEST(succeeded(hil(R"(shape = "2x1x1"
    [processes]
    ranks = [0]
    launch = ["bash", "launch", "{program}", "{case}"])",
                           "mpi_ring --log link.log")));
  BOOST_TEST(contains(read_file("wrong_token"), "not admitted: the token is wrong"));
  BOOST_TEST(contains(read_file("wrong_rank"), "not waiting for that rank"));
  BOOST_TEST(read_file("mode") == "700\n");
  BOOST_TEST(
      shell("grep -ci -e $(<token) -e $(head -c 32 token | od -An -tx1 -w32 | tr -d ' ') link.log")
          .output == "0\n");
}

BOOST_AUTO_TEST_CASE(a_rank_can_be_started_by_hand_as_the_run_says) {
  write_file("bench.toml", "shape = '2x1x1'\n[processes]\nranks = [1]\nlaunch = []");
  BOOST_TEST(succeeded(shell(R"(toroid hil bench.toml mpi_ring 2>said & run=$!
    until grep -qs TOROID_LINK said; do sleep 0.05; done
    grep TOROID_LINK said | bash && wait $run)")));
}

BOOST_AUTO_TEST_CASE(a_peer_reaches_only_its_own_registers_and_declared_memory) {
  const Outcome outcome = trial("reach_past_the_registers put_to_undeclared_memory talk");
  BOOST_TEST(failed_saying(outcome, "rank 0: it asked for 0x10000 of node 0, and may reach only"));
  BOOST_TEST(contains(outcome.errors, "a DMA write of 64 bytes at 0x1000 is out of bounds"));
  BOOST_TEST(contains(outcome.errors, "1 of 3 cases passed"));
}

BOOST_AUTO_TEST_CASE(a_process_that_dies_or_never_comes_is_named) {
  BOOST_TEST(failed_saying(trial("crash"), "rank 0: its process has closed the connection"));
  const std::string head = "shape = '1x1x1'\ntimeouts.start = 0.3\n[processes]\n";
  BOOST_TEST(
      failed_saying(hil(head + "launch = ['no such']", "registers"), "cannot start no such"));
  BOOST_TEST(failed_saying(hil(head + "launch = ['sleep', '100']", "registers"),
                           "rank 0: it did not attach within 0.3 s"));
  BOOST_TEST(failed_saying(hil("shape = '1x1x1'\nprocesses.launch = ['false']", "registers"),
                           "false ended with status 1 before it had attached"));
}

BOOST_AUTO_TEST_CASE(a_slow_rank_is_no_deadlock_but_a_stuck_one_is) {
  BOOST_TEST(
      succeeded(trial("dawdle", "set = ['model.stuck_seconds=0.001']\ntimeouts.silence = 1")));
  const Outcome stuck = trial("wait_for_nothing");
  BOOST_TEST(failed_saying(stuck, "deadlock at"));
  BOOST_TEST(contains(stuck.errors, "waiting in MPI_Recv for a message from rank 1 with tag 42"));
}

BOOST_AUTO_TEST_CASE(the_report_holds_any_text_as_text) {
  BOOST_TEST(trial("talk fail_a_check --junit report.xml").status == 1);
  const std::string report = read_file("report.xml");
  BOOST_TEST(contains(report, R"(tests="2" failures="1")"));
  BOOST_TEST(
      contains(report, "<system-err>&#60;a href=&#34;x&#34;&#62;&#38;\\u001b&#233; of 2\n<"));
  BOOST_TEST(contains(report, "own_rank() != 0 is false\">"));
}

BOOST_AUTO_TEST_CASE(a_log_can_be_read_and_a_wrong_one_is_refused) {
  const std::string bench = "shape = '2x1x1'\n[processes]\n";
  BOOST_TEST(succeeded(hil(bench, "registers mpi_ring --log link.log")));
  BOOST_TEST(contains(shell("toroid hil --show link.log").output,
                      "write_register reception_counter[32].4 value=0x7e7d7e7d"));
  BOOST_TEST(contains(hil(bench, "mpi_ring --replay link.log").errors, "1 of 1 cases passed"));
  BOOST_TEST(failed_saying(hil("set = ['memory.latency=9']\n" + bench, "--replay link.log"),
                           "the run departs from the log"));

  const auto replay = [&](const std::string& edit) {
    shell(edit + " link.log >edited.log");
    return hil(bench, "--replay edited.log");
  };
  BOOST_TEST(succeeded(replay("sed 's/$/\\r/'")));
  BOOST_TEST(refused_saying(replay("head -n 9"), "the link log ends before the run does"));
  BOOST_TEST(refused_saying(replay("head -c -9"), "damaged or cut short"));
  BOOST_TEST(refused_saying(replay("head -n 1"), "holds no case"));
  BOOST_TEST(refused_saying(replay("sed 1s/:1,/:2,/"), "reads only link logs of format 1"));
  BOOST_TEST(refused_saying(replay("sed 1d"), "is not a link log"));
  BOOST_TEST(
      refused_saying(hil("shape = '1x2x1'\n[processes]", "--replay link.log"), "another shape"));
  BOOST_TEST(refused_saying(hil(bench, "--replay link.log --junit ./link.log"),
                            "would overwrite link.log"));
}

BOOST_AUTO_TEST_CASE(a_report_or_a_log_overwrites_no_file_that_the_bench_names) {
  write_file("own", "kept");
  write_file("machine.toml", "memory.latency = 3");
  const std::string bench = "shape = '1x1x1'\nmachine = 'machine.toml'\nprocesses.program = 'own'";
  for (const char* option : {"--junit own", "--log machine.toml", "--log bench.toml"}) {
    BOOST_TEST(refused_saying(hil(bench, option), "it would overwrite"));
  }
  BOOST_TEST(shell("cat own machine.toml").output == "keptmemory.latency = 3");
}

BOOST_AUTO_TEST_CASE(a_bench_has_the_mode_of_its_machine) {
  BOOST_TEST(
      succeeded(hil("shape = '2x1x1'\nmachine = 'gemini'\nprocesses.ranks = [3]", "mpi_ring")));
}

BOOST_AUTO_TEST_CASE(a_bad_bench_is_refused_with_its_line) {
  const std::string shape = "shape = '2x1x1'\n";
  const std::string board = "[network_board]\ndevice = 'tty'\n";
  for (const auto& [bench, complaint] : std::initializer_list<std::pair<std::string, const char*>>{
           {"[processes]", "a bench needs the key shape"},
           {"format = 2", "bench.toml:1: this version reads only format 1"},
           {"\nshape = '2x1'", "bench.toml:2: "},
           {shape, "no rank is on a link"},
           {shape + "mode = 'quad'", "bench.toml:2: the mode \"quad\" is not one of smp, dual, vn"},
           {shape + "[processes]\nrank = 1", "bench.toml:3: [processes] has no key \"rank\""},
           {shape + "[processes]\nranks = [2]", "a rank must be a whole number from 0 to 1"},
           {shape + "[processes]\nranks = [1, 1]", "rank 1 is in two places"},
           {shape + "[processes]\nlaunch = 'a b'", "launch must be a list"},
           {shape + "[processes]\nprogram = 'absent'", "there is no program"},
           {shape + "[processes]\nprogram = 'trials_link'\nranks = [0]", "so all need one"},
           {shape + "[processes]\nlisten = 'nowhere'", "cannot listen on nowhere"},
           {shape + "cases = ['ring']\n[processes]", "the conformance suite has no case \"ring\""},
           {shape + "timeouts.case = 0\n[processes]", "case must be a number from 0.1"},
           {shape + board + "baud = 1234\n[processes]", "bench.toml:4: baud must be one of 9600"},
           {shape + board + "[processes]\nranks = [0]", "each of the 2 ranks must be a process"},
           {shape + "[[cpu_board]]\nrank = 0\ndevice = 'a'\nprogram = 'trials'\n[processes]",
            "all ranks need the same ABI"},
           {"shape = '64x32x32'\n[processes]", "past the limit of 512"}}) {
    BOOST_TEST(refused_saying(hil(bench), complaint));
  }
}

BOOST_AUTO_TEST_SUITE_END()
