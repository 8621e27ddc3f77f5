// When the files of --stats, --trace and --waves are written, and when they are refused.
#include <fmt/format.h>

#include "support/command.hpp"

using namespace toroid::test;

namespace {

const std::string all_files = "-n 2 --stats s.json --trace t.json --waves w.fst";

void check_files(std::string_view complaint) {
  BOOST_TEST(contains(shell("toroid report s.json").output, complaint));
  const std::string trace = read_file("t.json");
  BOOST_TEST(json_text(trace, "displayTimeUnit") == "ns");
  BOOST_TEST(contains(trace, "MPI_Init"));
  BOOST_TEST(contains(shell("fst2vcd w.fst | head -20").output, "node_0_0_0"));
  shell("rm s.json t.json w.fst");
}

/// The ticks at which a signal of the top module changes to anything but 0.
std::vector<long> rises_in(const std::string& node, const std::string& signal) {
  const Outcome outcome = shell(fmt::format(R"(fst2vcd w.fst | awk '
      $1 == "$scope" && $3 ~ /^node_/ {{ scope = $3 }}
      $1 == "$var" && scope == "{}" && $5 == "{}" && code == "" {{ code = $4 }}
      /^#/ {{ tick = int(substr($1, 2) / 37647.0588) }}
      /^b0*1/ && $2 == code || $0 == "1" code {{ print tick }}')",
                                            node, signal));
  std::istringstream lines{outcome.output};
  return {std::istream_iterator<long>{lines}, {}};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(observation_files)

BOOST_AUTO_TEST_CASE(a_deadlock_still_writes_them) {
  BOOST_TEST(failed_saying(run(all_files, "observed", "deadlock"), "deadlock"));
  check_files("This run failed: deadlock");
}

BOOST_AUTO_TEST_CASE(an_interrupted_run_still_writes_them) {
  for (const auto& [name, number] : {std::pair{"INT", 2}, {"TERM", 15}}) {
    const Outcome outcome = shell(fmt::format(R"(set -m; rm -f said
        toroid run {} "$PROGRAMS/observed" for_ever 2>said &
        until grep -qs ready said; do sleep 0.02; done
        kill -{} $!; wait $!)",
                                              all_files, name));
    BOOST_TEST(outcome.status == 128 + number);
    check_files(fmt::format("This run failed: interrupted by SIG{}", name));
  }
}

BOOST_AUTO_TEST_CASE(a_named_pipe_gets_the_whole_file) {
  const Outcome outcome = shell(R"(mkfifo pipe; cat pipe &
      timeout -s KILL 20 toroid run -n 2 --stats pipe "$PROGRAMS"/../examples/heat 1 >/dev/null; wait)");
  BOOST_TEST(json_number(outcome.output, "ranks") == 2);
}

BOOST_AUTO_TEST_CASE(waves_that_find_no_room_are_reported) {
  const std::string command = "toroid traffic --shape 2x2x2 --load 1 --ticks 6000 --waves w.fst";
  BOOST_TEST(succeeded(shell(command)));
  BOOST_TEST(refused_saying(
      shell("trap '' XFSZ; ulimit -f $(($(stat -c %s w.fst) / 1024 - 1)); " + command),
      "cannot write all of w.fst"));
}

BOOST_AUTO_TEST_CASE(waves_show_the_chosen_nodes_over_the_chosen_span) {
  write_file("three.toml", R"(format = 1
packet = [{from = [0, 0, 0], to = [1, 0, 0], tick = 10}, {from = [0, 0, 0], to = [1, 0, 0], tick = 100},
          {from = [0, 0, 0], to = [1, 0, 0], tick = 300}])");
  const Outcome outcome = shell(
      "set -o pipefail; toroid traffic --shape 4x1x1 --packets three.toml --waves w.fst --node "
      "0,0,0 --node 1,0,0 "
      "--node 3,0,0 --span 50:200 | awk '$1 == 2 { print $5 }'");
  BOOST_REQUIRE(succeeded(outcome));
  BOOST_TEST(rises_in("node_1_0_0", "taken_o") == std::vector{std::stol(outcome.output)});
  BOOST_TEST(rises_in("node_0_0_0", "link_first_o") == std::vector{103L});
  BOOST_TEST(rises_in("node_3_0_0", "link_first_o").empty());
}

BOOST_AUTO_TEST_CASE(bad_options_are_refused_before_the_run_and_spoil_nothing) {
  write_file("kept.json", "kept");
  write_file("faults.toml", "faults = ['jitter=1']");
  for (const auto& [options, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"--trace no/such/t.json", "cannot write no/such/t.json: No such file"},
           {"--waves .", "cannot write .: Is a directory"},
           {"--trace ./kept.json", "it would overwrite kept.json"},
           {"--trace new.json --waves new.json", "it would overwrite new.json"},
           {"--trace \"$PROGRAMS/observed\"", "it would overwrite"},
           {"--fault faults.toml --trace faults.toml", "it would overwrite faults.toml"},
           {"--trace new.json --span 9:3", "bad --span \"9:3\""},
           {"--trace new.json --span 1s:2s", "bad --span"},
           {"--trace new.json --follow 0:2", "each a rank from 0 to 1"},
           {"--waves new.json --node 2,0,0", "a node of the 2x1x1 machine"},
           {"--follow 0:1", "requires --trace"},
           {"--span 1:2", "requires --trace or --waves"}}) {
    BOOST_TEST(refused_saying(
        run("--shape 2x1x1 --stats kept.json " + options, "observed", "for_ever", Target::host),
        complaint));
  }
  BOOST_TEST(shell("cat kept.json new.json").output == "kept");
}

BOOST_AUTO_TEST_SUITE_END()
