#include "support/command.hpp"

using namespace toroid::test;

BOOST_AUTO_TEST_SUITE(stress)

BOOST_AUTO_TEST_CASE(seeded_cases_lose_nothing) {
  // None of these seeds draws a long flood.
  const Outcome outcome = shell("$TOROID_TEST_LAUNCHER toroid stress --seed 622 --cases 16");
  BOOST_TEST(succeeded(outcome));
  for (const char* program : {"stress_packets", "stress_messages", "every_algorithm"}) {
    BOOST_TEST(contains(outcome.output, program));
  }
}

BOOST_AUTO_TEST_CASE(a_failure_gives_the_command_that_repeats_it) {
  write_file("wrong.c",
             "#include <stdio.h>\nint main(void) { puts(\"a byte differs\"); return 1; }\n");
  BOOST_REQUIRE(succeeded(shell(R"(
    mkdir -p broken/bin broken/tests && cp "$PROGRAMS"/../bin/toroid broken/bin && cd broken/tests
    ln -s "$PROGRAMS"/../lib ../lib && toroid-cc ../../wrong.c -o stress_packets
    cp stress_packets stress_messages && cp stress_packets every_algorithm)")));
  const Outcome first = shell("broken/bin/toroid stress --seed 7");
  const std::string command = "toroid stress --seed 7 --cases 1 --verbose";
  BOOST_TEST((first.status == 1 && contains(first.errors, "a byte differs")));
  BOOST_TEST(first.errors.ends_with(command + "\n"));
  BOOST_TEST(failed_saying(shell("broken/bin/" + command), "case 7: toroid run --seed 7 "));

  BOOST_TEST(
      refused_saying(shell("rm broken/tests/*; broken/bin/toroid stress"), "built with the tests"));
}

BOOST_AUTO_TEST_CASE(full_rings_lose_nothing_as_their_indices_wrap) {
  BOOST_TEST(
      succeeded(run("--shape 2x1x1 --set firmware.first_index=65530 "
                    "--set firmware.injection_slots=2 --set firmware.reception_slots=2",
                    "stress_packets", "1 200")));
}

BOOST_AUTO_TEST_CASE(the_packet_flood_notices_a_deadlock) {
  const std::string ring = "--shape 8x1x1 --mode vn --set links.x_slowdown=4";
  BOOST_TEST(succeeded(run(ring, "stress_packets", "5 500")));
  BOOST_TEST(failed_saying(run(ring + " --set router.bubble_rule=false", "stress_packets", "5 500"),
                           "is full, and waits for"));
}

BOOST_AUTO_TEST_SUITE_END()
