// Opens pages in Chromium, with no network, and works their controls.
#include <fmt/format.h>

#include "support/command.hpp"

using namespace toroid::test;

namespace {

/// What tests/observe/visitor.js saw, a line for each thing.
std::string visit(const std::string& files) {
  const Outcome outcome = shell(fmt::format(
      R"(toroid report {} -o page.html >/dev/null &&
      (echo '<script>'; cat {}; echo '</script>') >>page.html &&
      chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
        --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --window-size=1300,900 \
        --virtual-time-budget=5000 --dump-dom page.html | sed -n '/^SEEN/,/^END/p')",
      files, source_path("tests/observe/visitor.js")));
  BOOST_REQUIRE(contains(outcome.output, "END"));
  BOOST_TEST(contains(outcome.output, "errors: 0\n"));
  return outcome.output;
}

auto with_chromium() {
  return boost::unit_test::precondition([](auto /*test*/) {
    boost::test_tools::assertion_result found{shell("command -v chromium").status == 0};
    found.message() << "it needs Chromium (Debian: chromium)";
    return found;
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(report_page)

BOOST_AUTO_TEST_CASE(two_runs_are_drawn_and_arguments_stay_text, *with_chromium()) {
  const std::string hostile = R"('</script><img src=x onerror=alert(1)>"{{data}}' $'\xff')";
  BOOST_REQUIRE(succeeded(run("--shape 4x2x2 --stats a.json", "observed", "eager " + hostile)));
  BOOST_REQUIRE(
      succeeded(run("--shape 4x2x2 --stats b.json --set links.x_slowdown=2", "observed", "eager")));
  const std::string seen = visit("a.json b.json");
  BOOST_TEST(
      contains(seen, R"(eager &lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;"{{data}} �)"));
  BOOST_TEST(contains(seen, "images: 0\n"));
  BOOST_TEST(contains(seen, "b.json took 1.9"));
  BOOST_TEST(contains(seen, "busiest: 1,0,0 +x\n"));
  BOOST_TEST(contains(seen, "controls that changed the torus: turn time slice measure zoom\n"));
}

BOOST_AUTO_TEST_CASE(sweeps_and_tables_are_drawn_with_their_bounds, *with_chromium()) {
  write_file("osu.txt",
             "# OSU MPI Latency Test\r\n# Size    Latency (us)\r\n1   1.4\r\n1024   4.4\r\n");
  BOOST_REQUIRE(succeeded(
      shell("toroid traffic --shape 4x2x1 --load 0.2,1,2 --ticks 400 --json >sweep.json")));
  const std::string seen = visit("sweep.json osu.txt");
  BOOST_TEST(contains(seen, "curves: 3\n"));
  BOOST_TEST(contains(seen, "bounds: 5\n"));
  BOOST_TEST(contains(seen, "osu.txt: OSU MPI Latency Test"));
}

BOOST_AUTO_TEST_SUITE_END()
