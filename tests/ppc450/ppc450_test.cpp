#include <fmt/format.h>

#include "support/benchmark.hpp"

using namespace toroid::test;

namespace {

const std::string bare_image = "\"$PROGRAMS\"/../ppc450/tests/bare_image";

Outcome run_binary(const std::string& options, const std::string& program,
                   const std::string& cases) {
  return run(options, program, cases, Target::ppc450);
}

/// The number in a column of the first line that a command prints.
double column_of(const std::string& command, int column) {
  return std::stod(shell(fmt::format("{} | awk '{{ print ${}; exit }}'", command, column)).output);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ppc450_bare)

BOOST_AUTO_TEST_CASE(the_image_needs_no_kernel) {
  for (const char* machine : {"--shape 2x2x2", "--shape 2x1x1 --mode vn"}) {
    BOOST_TEST(
        succeeded(run_binary(machine, "bare_image", "hal_contract ping_pong tree_allreduce")));
  }
  BOOST_TEST(failed_saying(run_binary("-n 1", "bare_image", "system_call"),
                           "a bare image has no kernel, but it made a system call"));
}

BOOST_AUTO_TEST_CASE(interrupts_may_come_anywhere_in_the_firmware) {
  for (const char* name : {"interrupts", "every_protocol_and_length"}) {
    BOOST_TEST(succeeded(run_binary("-n 3", "bare_dcmf_messages", name)));
  }
}

BOOST_AUTO_TEST_CASE(it_has_its_own_printf) {
  BOOST_TEST(run_binary("-n 1", "bare_image", "formats").errors ==
             "[  -42|7   |00a|0xff|-1099511627776|9|ab|z|100%]\n");
}

BOOST_AUTO_TEST_CASE(it_has_its_own_heap) {
  BOOST_TEST(
      succeeded(run_binary("-n 1 --set kernel.firmware_heap_kib=330", "bare_image", "heap_reuse")));
  BOOST_TEST(failed_saying(
      run_binary("-n 1 --set kernel.firmware_heap_kib=160", "bare_image", "heap_reuse"),
      "out of memory"));
}

BOOST_AUTO_TEST_CASE(the_firmware_fits) {
  const auto code_of = [](const std::string& row, int column) {
    return column_of(
        fmt::format("{} {}.map | grep '^{}'", source_path("scripts/sizes"), bare_image, row),
        column);
  };
  BOOST_TEST_INFO("cmake/targets/SmallSources.cmake lists the files that are compiled for size");
  BOOST_TEST(code_of("under DCMF", 3) <= 128 * 1024);
  BOOST_TEST(code_of("all", 2) <= 384 * 1024);

  // The rest of the image is its own test code.
  const double text = column_of("powerpc-linux-gnu-size -A " + bare_image + " | grep '^.text'", 2);
  BOOST_TEST(text - code_of("all", 2) > 0);
  BOOST_TEST(text - code_of("all", 2) < 16 * 1024);
}

BOOST_AUTO_TEST_CASE(the_emulator_knows_every_instruction) {
  // Unicorn's core has a 750's instructions. These others trap, and the model carries them out.
  const Outcome unknown =
      shell("list() { powerpc-linux-gnu-objdump -d -M \"$1\" " + bare_image +
            " | cut -f3; }\n"
            "paste <(list 750cl) <(list 440) | awk '$1 == \".long\" { print $3 }' | sort -u");
  BOOST_TEST(unknown.output == "wrteei\n");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(ppc450_programs)

BOOST_AUTO_TEST_CASE(the_kernel_serves_files_memory_and_time) {
  BOOST_TEST(succeeded(run_binary("-n 2", "kernel_calls", "files memory arithmetic time")));
  BOOST_TEST(read_file("rank1") == "first 1\nsecond\n");
  BOOST_TEST(succeeded(run_binary("-n 2", "process", "globals exceptions clocks spin_on_memory")));
}

BOOST_AUTO_TEST_CASE(copies_and_fills_are_exact) {
  BOOST_TEST(succeeded(run_binary("-n 1", "copies", "copies fills")));
}

BOOST_AUTO_TEST_CASE(a_fault_names_rank_address_and_function) {
  const auto check = [](const char* name, std::initializer_list<const char*> parts) {
    const Outcome outcome = run_binary("-n 2", "kernel_calls", name);
    for (const char* part : parts) {
      BOOST_TEST(failed_saying(outcome, part));
    }
  };
  check("illegal",
        {"rank 1: Illegal instruction (SIGILL): 0x00001234 at address 0x1", "run_illegal"});
  check("wild", {"rank 1: Segmentation fault (SIGSEGV) at address 0x90000004", "read_wild"});
  check("unserved", {"rank 1: the kernel does not serve the system call socket", "ask_for_socket"});
}

BOOST_AUTO_TEST_CASE(toroid_cc_builds_for_both_kernels) {
  BOOST_REQUIRE(
      succeeded(shell("toroid-cc --target=ppc450 -O2 -o heat " + source_path("examples/heat.c"))));
  for (const char* mode : {"smp", "dual", "vn"}) {
    BOOST_TEST(succeeded(shell(fmt::format("toroid run -n 4 --mode {} ./heat", mode))));
  }
  write_file("bare.c", R"(#include <mpi.h>
int main(void) {
  int rank, sum;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  return sum;
})");
  BOOST_TEST(shell("toroid-cc --target=ppc450-bare bare.c && toroid run -n 4 ./a.out").status == 6);
}

BOOST_AUTO_TEST_CASE(toroid_cc_names_the_package_of_a_missing_cross_compiler) {
  BOOST_TEST(refused_saying(shell(R"(mkdir few && ln -s $(type -P bash dirname readlink) few &&
                                     PATH=few "$PROGRAMS"/../bin/toroid-cc --target=ppc450 -c a.c)"),
                            "(Debian: g++-powerpc-linux-gnu)"));
}

BOOST_AUTO_TEST_CASE(a_damaged_or_foreign_file_is_refused) {
  BOOST_TEST(refused_saying(shell("head -c 70000 " + bare_image + " >cut; toroid run cut"),
                            "cut short or damaged"));
  write_file("plain.c", "int main(void) { return 0; }\n");
  BOOST_TEST(refused_saying(shell("powerpc-linux-gnu-gcc -static plain.c && toroid run ./a.out"),
                            "toroid-cc --target=ppc450 did not link it"));
  // The first word of the label is the version.
  BOOST_TEST(refused_saying(
      shell("printf '%016d' 0 >label; powerpc-linux-gnu-objcopy --update-section .toroid=label " +
            bare_image + " other && toroid run other"),
      "not built by this version"));
}

BOOST_AUTO_TEST_CASE(the_profile_counts_calls_and_instructions) {
  write_file("profiled.c",
             R"(__attribute__((noipa)) void leaf(void) { __asm__(".rept 99\n nop\n .endr"); }
int main(void) {
  for (int call = 0; call < 7; ++call) leaf();
  return 0;
})");
  BOOST_REQUIRE(succeeded(shell(
      "toroid-cc --target=ppc450 -O2 profiled.c && toroid run -n 2 --profile profile ./a.out")));
  const std::string row = "grep ' leaf$' profile";
  BOOST_TEST(column_of(row, 2) == 2 * 7 * 200);
  BOOST_TEST(column_of(row, 4) == 2 * 7);
  BOOST_TEST(column_of(row, 5) == 100);
}

BOOST_AUTO_TEST_CASE(the_host_clock_agrees_within_a_fifth) {
  const std::vector<int> sizes{1, 224, 2048};
  for (const std::string test : {"latency dcmf", "latency mpi", "stream dcmf", "stream mpi"}) {
    const auto host = microseconds("-n 2", test, sizes, Target::host);
    const auto target = microseconds("-n 2", test, sizes, Target::ppc450);
    for (std::size_t index = 0; index < sizes.size(); ++index) {
      BOOST_TEST_INFO(test << " " << sizes[index]);
      BOOST_TEST(std::abs(host[index] / target[index] - 1) <= 0.2);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
