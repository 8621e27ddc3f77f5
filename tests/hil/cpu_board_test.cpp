#include "hil/benches.hpp"

using namespace toroid::test;

namespace {

std::string qemu_as_rank(int rank) {
  return "\n[[cpu_board]]\nrank = " + std::to_string(rank) + R"(
    device = "{scratch}/tty)" +
         std::to_string(rank) + R"("
    run = ["toroid", "cable", "{device}", "--", "qemu-system-ppc", "-M", "bamboo", "-nodefaults",
           "-display", "none", "-serial", "stdio", "-kernel", "{program}"]
    )";
}

}  // namespace

BOOST_AUTO_TEST_SUITE(hil_cpu_board)

BOOST_AUTO_TEST_CASE(the_suite_passes) {
  check_conformance(example_bench("cpu-board"));
  BOOST_TEST(number_in_report("frames_damaged") + number_in_report("frames_sent_again") == 0);
}

BOOST_AUTO_TEST_CASE(the_suite_passes_with_one_byte_in_ten_thousand_damaged_and_replays) {
  const std::string bench = example_bench("cpu-board", "--damage 0.0001 --seed {case}");
  const Outcome outcome = check_conformance(bench);
  BOOST_TEST(number_in_report("frames_damaged") + number_in_report("frames_sent_again") > 0);
  check_replay(bench, outcome);
}

BOOST_AUTO_TEST_CASE(no_access_happens_twice_on_a_far_worse_line) {
  BOOST_TEST(succeeded(hil(example_bench("cpu-board", "--damage 0.002 --lose 0.002"),
                           "tree_reduction interrupts --junit report.xml")));
  BOOST_TEST(number_in_report("frames_damaged") > 10);
}

BOOST_AUTO_TEST_CASE(cpu_boards_drive_a_network_board) {
  BOOST_TEST(succeeded(hil(R"(shape = "2x1x1"
    [network_board]
    device = "{scratch}/tty"
    run = ["toroid", "cable", "{device}", "--", "toroid-board"])" +
                               qemu_as_rank(0) + qemu_as_rank(1),
                           "rendezvous_protocol")));
}

BOOST_AUTO_TEST_CASE(a_board_that_resets_or_crashes_is_named) {
  BOOST_TEST(failed_saying(hil(example_bench("cpu-board", "--then reset --after 500"), "registers"),
                           "rank 1: it has been reset"));
  const Outcome outcome = hil("shape = '2x1x1'\nsimulated.program = 'ppc450/hil_trials'" +
                                  qemu_as_rank(0) + "program = 'ppc450/hil_trials_link'",
                              "crash put_to_undeclared_memory talk");
  BOOST_TEST(failed_saying(outcome, "rank 0: exception 6 at 0x1"));
  BOOST_TEST(contains(outcome.errors, "the rank has not declared that memory"));
  BOOST_TEST(contains(outcome.errors, "talk passed"));
}

BOOST_AUTO_TEST_CASE(a_board_that_was_not_loaded_again_is_refused) {
  write_file("bench.toml", "shape = '1x1x1'\n[[cpu_board]]\nrank = 0\ndevice = 'tty'");
  const Outcome outcome = shell(R"(toroid cable tty -- qemu-system-ppc -M bamboo -nodefaults \
      -display none -serial stdio -kernel "$PROGRAMS"/../lib/ppc450/conformance/link & cable=$!
    until [ -e tty ]; do sleep 0.05; done
    toroid hil bench.toml registers local_copy; status=$?; kill $cable; wait; exit $status)");
  BOOST_TEST(contains(outcome.errors, "registers passed"));
  BOOST_TEST(failed_saying(outcome, "it needs a reset and a load first"));
}

BOOST_AUTO_TEST_CASE(toroid_cc_builds_an_image_for_it) {
  write_file("own.c", R"(#include <mpi.h>
    int main(int argc, char** argv) {
      double value = 1.5;
      MPI_Init(&argc, &argv);
      MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
      MPI_Finalize();
      return value == 3.0 && argc == 1 ? 0 : 1;
    })");
  BOOST_TEST(
      succeeded(shell("toroid-cc --target=ppc450-link own.c -o image && "
                      "toroid-cc --target=ppc450 own.c -o own")));
  BOOST_TEST(succeeded(
      hil("shape = '2x1x1'\nsimulated.program = 'own'" + qemu_as_rank(1) + "program = 'image'")));
  BOOST_TEST(refused_saying(shell("toroid run image"), "an image for a CPU board"));
  BOOST_TEST(refused_saying(
      hil("shape = '2x1x1'\nsimulated.program = 'trials'" + qemu_as_rank(1) + "program = 'image'"),
      "all ranks need the same ABI"));
}

BOOST_AUTO_TEST_SUITE_END()
