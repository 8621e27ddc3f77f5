#include "support/command.hpp"

using namespace toroid::test;

BOOST_AUTO_TEST_SUITE(sim_ranks)

BOOST_AUTO_TEST_CASE(each_rank_has_its_own_globals_and_libc_state) {
  for (const std::string options : {"-n 4", "-n 8 --threads 2"}) {
    BOOST_TEST(succeeded(run(options, "process", "globals random tokens options exceptions")));
  }
}

BOOST_AUTO_TEST_CASE(output_comes_in_whole_lines) {
  const Outcome outcome = run("-n 2", "process", "lines | sort");
  BOOST_TEST(outcome.output ==
             "and stops\nand stops\nrank 0 says 255 twice\nrank 1 says ff twice\n");
  BOOST_TEST(contains(outcome.errors, "error 1\n"));
}

BOOST_AUTO_TEST_CASE(exit_ends_one_rank_and_runs_its_handlers) {
  const Outcome outcome = run("-n 3", "process", "exit");
  BOOST_TEST(outcome.output ==
             "0 handler\n0 destructor\n1 handler\n1 destructor\n2 handler\n2 destructor\n");
  BOOST_TEST(outcome.errors == "toroid: rank 1 ended with status 9\n");
  BOOST_TEST(outcome.status == 9);
}

BOOST_AUTO_TEST_CASE(time_is_simulated) {
  BOOST_TEST(succeeded(run("-n 2", "process", "clocks computing spin_on_memory")));
}

BOOST_AUTO_TEST_CASE(a_crash_names_rank_cause_and_function) {
  const Outcome null = run("-n 4", "process", "null");
  BOOST_TEST(failed_saying(null,
                           "rank 2: Segmentation fault (SIGSEGV) at address 0x0 in (anonymous "
                           "namespace)::store_through"));
  BOOST_TEST(null.output == "last words\n");
  BOOST_TEST(
      failed_saying(run("-n 4 --threads 2", "process", "overflow"), "rank 2: stack overflow"));
  BOOST_TEST(failed_saying(run("-n 4", "process", "uncaught"), "rank 2: Aborted (SIGABRT)"));
}

BOOST_AUTO_TEST_CASE(address_sanitizer_checks_a_program) {
  write_file("overrun.c", R"(#include <mpi.h>
#include <stdlib.h>
int table[4];
int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allgather(&rank, 1, MPI_INT, table, 1, MPI_INT, MPI_COMM_WORLD);
  table[rank + atoi(argv[1])] = 1;
  MPI_Finalize();
  exit(0);
})");
  BOOST_REQUIRE(succeeded(shell("toroid-cc -g -fsanitize=address overrun.c -o overrun")));
  const Outcome clean = shell("toroid run -n 4 ./overrun 0");
  BOOST_TEST((clean.status == 0 && clean.errors.empty()), clean.errors);
  const Outcome faulty = shell("toroid run -n 4 ./overrun 1");
  for (const std::string part : {"global-buffer-overflow", "overrun.c:9", "toroid: rank 3"}) {
    BOOST_TEST(failed_saying(faulty, part));
  }
}

BOOST_AUTO_TEST_CASE(gdb_stops_in_a_chosen_rank) {
  write_file("debugged.c", R"(#include <mpi.h>
int doubled;
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  doubled = 2 * rank;
  return MPI_Finalize();
})");
  const Outcome session = shell(
      "toroid-cc -g debugged.c -o debugged && gdb -batch -nx -iex 'set debuginfod enabled off' -ex "
      "'set breakpoint pending on' "
      "-ex 'break debugged.c:8 if rank == 2' -ex run -ex 'print doubled' --args toroid run -n 4 "
      "./debugged");
  BOOST_TEST(contains(session.output, "$1 = 4"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(sim_hangs)

BOOST_AUTO_TEST_CASE(a_silent_hang_names_rank_call_peer_and_tag) {
  const Outcome outcome = run("--shape 4x4x4", "waiting", "lost_message");
  BOOST_TEST(
      failed_saying(outcome, "rank 3: waiting in MPI_Recv for a message from rank 5 with tag 77"));
  BOOST_TEST(failed_saying(outcome, "waiting in MPI_Barrier"));
}

BOOST_AUTO_TEST_CASE(senders_and_ranks_that_left_are_named) {
  BOOST_TEST(
      failed_saying(run("-n 2", "waiting", "head_to_head"),
                    "rank 0: waiting in MPI_Send for rank 1 to receive a message with tag 4"));
  BOOST_TEST(failed_saying(run("-n 2", "waiting", "early_exit"), "rank 1: ended with status 3"));
}

BOOST_AUTO_TEST_CASE(polling_for_ever_is_reported) {
  for (const std::string name : {"spin", "doze"}) {
    BOOST_TEST(failed_saying(run("-n 2", "waiting", name),
                             "rank 0: polling in MPI_Test for a message from rank 1 with tag 2"));
  }
}

BOOST_AUTO_TEST_CASE(polling_that_ends_is_never_reported) {
  for (const std::string name : {"count", "count_and_doze", "watch_clock", "compute"}) {
    BOOST_TEST(succeeded(run("-n 2 --set model.stuck_seconds=0.001", "waiting", name)));
  }
}

BOOST_AUTO_TEST_SUITE_END()
