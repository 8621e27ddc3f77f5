#include <sstream>

#include "support/command.hpp"

using namespace toroid::test;

namespace {

/// The output and statistics of the example.
std::string record_of(const std::string& options) {
  const Outcome outcome =
      run("--shape 3x2x2 --stats stats.json " + options, "../examples/heat", "5 && cat stats.json");
  BOOST_TEST(succeeded(outcome));
  return outcome.output;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sim_commands)

BOOST_AUTO_TEST_CASE(results_depend_only_on_the_command) {
  const std::string first = record_of("");
  BOOST_TEST(contains(first, "\"digest\""));
  for (const std::string options :
       {"", "--set model.skip_idle=false", "--threads 2", "--threads 5"}) {
    BOOST_TEST(record_of(options) == first);
  }
  BOOST_TEST(record_of("--mesh") != first);
}

BOOST_AUTO_TEST_CASE(idle_skipping_changes_nothing_under_back_pressure) {
  const std::string options =
      "--shape 2x2x1 --mode dual --stats stats.json --set firmware.reception_slots=2 --set "
      "firmware.remote_get_slots=2 --set memory.stall=0.3";
  const std::string arguments = "order_across_protocols && cat stats.json";
  const Outcome skipping = run(options, "mpi_point_to_point", arguments);
  BOOST_TEST(succeeded(skipping));
  BOOST_TEST(
      run(options + " --set model.skip_idle=false", "mpi_point_to_point", arguments).output ==
      skipping.output);
  BOOST_TEST(json_text(run(options + " --seed 2", "mpi_point_to_point", arguments).output,
                       "digest") != json_text(skipping.output, "digest"));
}

BOOST_AUTO_TEST_CASE(the_help_of_every_subcommand_has_an_example_of_it) {
  std::istringstream names{
      shell(R"(toroid --help | sed -nE '/^Subcommands/,/^$/s/^  ([a-z]*).*/\1/p')").output};
  unsigned count = 0;
  for (std::string name; names >> name; ++count) {
    BOOST_TEST(contains(shell("toroid " + name + " --help | sed -n '/^Example/,$p'").output,
                        "toroid " + name));
  }
  BOOST_TEST(count >= 7U);
}

BOOST_AUTO_TEST_CASE(an_empty_file_is_not_the_default_machine) {
  BOOST_TEST(refused_saying(shell("touch none.toml; toroid machine --machine none.toml"),
                            "none.toml is empty"));
  write_file("quoted.toml", "format = \"1\"");
  BOOST_TEST(refused_saying(shell("toroid machine --machine quoted.toml"),
                            "quoted.toml:1: format must be a whole number"));
}

BOOST_AUTO_TEST_CASE(a_name_is_set_with_or_without_quotes) {
  const Outcome bare = shell("toroid machine --set ranks.mode=vn --set ranks.map=TXYZ");
  BOOST_TEST(contains(bare.output, R"(mode = "vn")"));
  BOOST_TEST(shell(R"(toroid machine --set 'ranks.mode="vn"' --set "ranks.map='TXYZ'")").output ==
             bare.output);
}

BOOST_AUTO_TEST_CASE(a_missing_or_unknown_subcommand_is_refused) {
  BOOST_TEST(refused_saying(shell("toroid"), "toroid --help lists them"));
  BOOST_TEST(refused_saying(shell("toroid rnu"), "rnu"));
}

BOOST_AUTO_TEST_CASE(ranks_alone_pick_a_compact_shape) {
  for (const auto& [options, shape] : {std::pair{"-n 1", "1x1x1"},
                                       {"-n 64", "4x4x4"},
                                       {"-n 31", "4x4x2"},
                                       {"-n 32 --mode vn", "2x2x2"}}) {
    BOOST_TEST(json_text(stats_of(options, "hal_contract", "byte_order"), "shape") == shape);
  }
}

BOOST_AUTO_TEST_CASE(arguments_after_the_program_are_its_own) {
  write_file(
      "echo.c",
      "#include <stdio.h>\nint main(int n, char** w) { while (--n) printf(\"[%s]\", *++w); }\n");
  BOOST_REQUIRE(succeeded(shell(
      "toroid-cc -c echo.c && ar rcs libecho.a echo.o && toroid-cc -L. -lecho -o 'my echo'")));
  const std::string words = " -n 5 --help '' 'a b' -- run traffic --shape=x -h";
  const std::string echoed = "[-n][5][--help][][a b][--][run][traffic][--shape=x][-h]\n";
  BOOST_TEST(shell("toroid run -n 1 './my echo'" + words).output == echoed);
  BOOST_TEST(shell("'./my echo'" + words).output == echoed);
  const std::string mpiexec = R"("$PROGRAMS"/../mpi/bin/mpiexec --mesh --seed 2 -np 1 './my echo')";
  BOOST_TEST(shell(mpiexec + " -np" + words).output == "[-np]" + echoed);
}

BOOST_AUTO_TEST_CASE(bad_usage_gets_one_line_and_status_two) {
  const std::initializer_list<std::pair<std::string, std::string>> cases{
      {"--shape 4x4", "three sizes"},
      {"--shape 0x1x1", "from 1 to 256"},
      {"--shape 4x4x-4", "from 1 to 256"},
      {"--shape 99999999999x1x1", "from 1 to 256"},
      {"--shape 2x2x2 -n 9", "do not fit"},
      {"-n 0", "-n"},
      {"--mode quad", "--mode"},
      {"--map XYZZ", "XYZT"},
      {"--frobnicate", "--frobnicate"},
      {"--shape 256x256x256", "GiB of memory"},
      {"-n 2000000000", "largest shape"},
      {"--set no.such=1", "unknown key"},
      {"--set memory.latency=1", "from 2"},
      {"--set firmware.reception_slots=3", "power of two"},
      {"--machine nowhere", "nowhere"},
      {"--stats no/such/folder", "cannot write"}};
  for (const auto& [options, message] : cases) {
    BOOST_TEST(refused_saying(run(options, "hal_contract", "memory"), message));
  }
}

BOOST_AUTO_TEST_CASE(a_program_that_cannot_run_is_refused) {
  BOOST_TEST(refused_saying(shell("toroid run"), "name a program"));
  BOOST_TEST(refused_saying(shell("toroid run ./absent"), "No such file"));
  BOOST_TEST(refused_saying(shell("toroid run ."), "directory"));
  BOOST_TEST(refused_saying(shell("toroid run /bin/sh"), "not built by"));
  BOOST_TEST(refused_saying(shell("touch empty; toroid run empty"), "not built by"));
  BOOST_TEST(refused_saying(shell("head -c 5000 \"$PROGRAMS\"/hal_contract >cut; toroid run cut"),
                            "cut short"));
}

BOOST_AUTO_TEST_CASE(a_machine_file_reads_back_as_people_save_it) {
  const Outcome clean = shell("toroid machine --set memory.latency=9 | tee clean.toml");
  BOOST_TEST(contains(clean.output, "latency = 9"));
  BOOST_TEST(shell("toroid machine --machine clean.toml").output == clean.output);
  write_file("saved.toml", "\xef\xbb\xbf\r\n [Memory] # slow\r\n\r\n\tLATENCY=9");
  BOOST_TEST(shell("toroid machine --machine saved.toml").output == clean.output);

  write_file("typo.toml", "[memory]\nlatency = 3\nlatncy = 4\n");
  BOOST_TEST(refused_saying(shell("toroid machine --machine typo.toml"),
                            "typo.toml:3: unknown key \"memory.latncy\""));
  write_file("later.toml", "format = 2\n");
  BOOST_TEST(refused_saying(shell("toroid machine --machine later.toml"), "only format 1"));
}

BOOST_AUTO_TEST_CASE(progress_shows_only_on_a_terminal) {
  const std::string command = "timeout --foreground 2 toroid traffic --ticks 100000000";
  BOOST_TEST(contains(shell("script -qc '" + command + "' /dev/null").output, "ms simulated"));
  BOOST_TEST(shell(command).errors.empty());
  BOOST_TEST(contains(shell("script -qc 'toroid stress --cases 1 --patience 1' /dev/null").output,
                      "running case 1"));
}

BOOST_AUTO_TEST_CASE(synthesis_says_what_it_needs) {
  BOOST_TEST(
      failed_saying(shell("YOSYS=no-such-yosys " + source_path("scripts/synth")), "needs Yosys"));
}

BOOST_AUTO_TEST_SUITE_END()
