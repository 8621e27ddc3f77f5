// An installation works after it has been moved, and names nothing in the checkout or the build.
#include <fmt/format.h>

#include "support/command.hpp"

using namespace toroid::test;

namespace {

/// Runs a command with nothing of Toroid's on the path but the installation.
Outcome installed(const std::string& command) {
  static const Outcome installation = shell(
      "cmake --install \"$PROGRAMS\"/.. --prefix first && mv first 'moved here' && cp -r 'moved "
      "here'/share/doc/toroid/examples .");
  BOOST_TEST_REQUIRE(succeeded(installation));
  return shell("set -e; prefix=\"$PWD/moved here\"; PATH=$prefix/bin:${PATH#*:}; " + command);
}

Outcome build_project(const std::string& name, const std::string& options = "") {
  return installed(
      fmt::format("rm -rf out; cmake -G Ninja -S examples/projects/{} -B out "
                  "-DCMAKE_PREFIX_PATH=\"$prefix\" {}; cmake --build out; "
                  "ctest --test-dir out --output-on-failure",
                  name, options));
}

constexpr std::string_view passed = "100% tests passed";

}  // namespace

BOOST_AUTO_TEST_SUITE(installation)

BOOST_AUTO_TEST_CASE(its_commands_compile_and_run_a_program) {
  BOOST_TEST(contains(installed("toroid --version").output, "Toroid 0."));
  // The loader says what it opens.
  const Outcome outcome = installed(
      "toroid-cc -O2 examples/heat.c -o heat; export LD_DEBUG=files; toroid run -n 2 --stats "
      "s.json ./heat; ./heat; "
      "\"$prefix\"/lib/toroid/mpi/bin/mpiexec -n 2 ./heat");
  BOOST_TEST(outcome.status == 0);
  BOOST_TEST(contains(outcome.errors, "moved here/lib/toroid/"));
  BOOST_TEST(outcome.errors.find(shell("cd \"$PROGRAMS\"/..; echo -n \"$PWD\"").output) ==
             std::string::npos);
}

BOOST_AUTO_TEST_CASE(find_package_builds_a_program_and_a_test_of_ranks) {
  BOOST_TEST(contains(build_project("installed").output, passed));
  BOOST_TEST(contains(build_project("ranks_test").output, passed));
}

#ifdef TOROID_HAS_EMULATOR
BOOST_AUTO_TEST_CASE(its_toolchain_file_builds_for_powerpc) {
  const std::string toolchain = "--toolchain \"$prefix\"/lib/cmake/Toroid/ppc450.cmake";
  BOOST_TEST(contains(build_project("installed", toolchain).output, passed));
  BOOST_TEST(succeeded(installed("test $(od -An -j19 -N1 -tu1 out/heat) = 20")));
  BOOST_TEST(succeeded(build_project("firmware", toolchain)));
  BOOST_TEST(succeeded(
      installed("toroid-cc --target=ppc450 examples/heat.c -o heat; toroid run -n 2 ./heat")));
}
#endif

BOOST_AUTO_TEST_SUITE_END()
