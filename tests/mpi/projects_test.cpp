// Projects that were written for another MPI, built by their own build files.
#include "support/command.hpp"

using namespace toroid::test;

namespace {

const std::string mpi_home = R"sh("$(dirname "$(command -v toroid)")/../mpi")sh";

/// A library that knows nothing of MPI, one that does, and a header that a small program writes.
void write_sources() {
  write_file("generate.c", R"(#include <stdio.h>
int main(void) { return puts("#define FACTOR 10") < 0; })");
  write_file("plain.cpp", R"(#include <cstdio>
#include <sstream>
#include <stdexcept>
int calls;
std::string label(int rank) {
  try {
    if (stdin != nullptr && ++calls == 1) throw std::runtime_error("rank ");
  } catch (const std::exception& error) {
    std::ostringstream text;
    text << error.what() << rank;
    return text.str();
  }
  return "shared globals";
})");
  write_file("sum.c", R"(#include <mpi.h>
#include "factor.h"
int sum(int own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  return FACTOR * own;
})");
  write_file("main.cpp", R"(#include <mpi.h>
#include <iostream>
extern "C" int sum(int own);
std::string label(int rank);
int main() {
  int rank;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::cout << label(rank) << " has " << sum(rank) << std::endl;
  return MPI_Finalize();
})");
}

void check_output(const Outcome& outcome) {
  BOOST_TEST(succeeded(outcome));
  BOOST_TEST(contains(outcome.output, "rank 0 has 60\n"));
  BOOST_TEST(contains(outcome.output, "rank 3 has 60\n"));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mpi_projects)

BOOST_AUTO_TEST_CASE(a_makefile) {
  write_sources();
  write_file("Makefile",
             "CC = mpicc\nCXX = mpicxx\n"
             "check: program\n\tmpiexec -np 4 ./program\n"
             "program: main.o libparts.a\n\t$(CXX) $^ -o $@\n"
             "libparts.a: sum.o plain.o\n\t$(AR) rcs $@ $^\n"
             "sum.o: factor.h\n"
             "factor.h: generate\n\t./generate >$@\n");
  check_output(shell("PATH=" + mpi_home + "/bin:$PATH make"));
}

BOOST_AUTO_TEST_CASE(cmake_with_find_mpi) {
  write_sources();
  write_file("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(Sample C CXX)
find_package(MPI 3.1 REQUIRED)
add_executable(generate generate.c)
add_custom_command(OUTPUT factor.h COMMAND generate > factor.h)
add_library(plain STATIC plain.cpp)
add_library(sum STATIC sum.c factor.h)
target_include_directories(sum PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(sum MPI::MPI_C)
add_executable(program main.cpp)
target_link_libraries(program sum plain MPI::MPI_CXX)
add_custom_target(check ALL ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 4 $<TARGET_FILE:program>)
)");
  check_output(shell("cmake -G Ninja -B out -DMPI_HOME=" + mpi_home + " && cmake --build out"));
}

BOOST_AUTO_TEST_CASE(thread_local_data_need_mpicc_as_the_compiler) {
  write_file("own.c", "_Thread_local int calls;\nint main(void) { return calls++; }");
  write_file("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(Own C)
find_package(MPI REQUIRED)
add_executable(own own.c)
target_link_libraries(own MPI::MPI_C))");
  const auto build_and_run = [](const std::string& option) {
    return shell("rm -rf own; cmake -G Ninja -B own " + option +
                 " && cmake --build own && toroid run -n 2 own/own");
  };
  BOOST_TEST(refused_saying(build_and_run("-DMPI_HOME=" + mpi_home), "thread-local variables"));
  BOOST_TEST(succeeded(build_and_run("-DCMAKE_C_COMPILER=" + mpi_home + "/bin/mpicc")));
}

BOOST_AUTO_TEST_CASE(a_profiler_replaces_a_call) {
  write_file("profiled.c", R"(#include <mpi.h>
static int sends;
int MPI_Send(const void* buf, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm) {
  ++sends;
  return PMPI_Send(buf, count, type, dest, tag + 1, comm);
}
int main(void) {
  MPI_Status status;
  MPI_Init(0, 0);
  MPI_Send(0, 0, MPI_INT, 0, 4, MPI_COMM_SELF);
  MPI_Recv(0, 0, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_SELF, &status);
  MPI_Finalize();
  return sends == 1 && status.MPI_TAG == 5 ? 0 : 1;
})");
  const std::string target = chosen_target() == Target::ppc450 ? "ppc450" : "host";
  BOOST_TEST(succeeded(shell(
      "toroid-cc --target=" + target +
      " -std=c89 -pedantic -Wall -Werror profiled.c -o profiled && toroid run -n 2 ./profiled")));
}

BOOST_AUTO_TEST_SUITE_END()
