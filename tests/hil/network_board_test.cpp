#include "hil/benches.hpp"
#include "hil/frames.hpp"

using namespace toroid;
using namespace toroid::test;
namespace kind = hal::frame_kind;
namespace type = hal::message_type;

namespace {

std::string bench_with(const std::string& cable_options) {
  return example_bench("network-board", cable_options);
}

/// A board that is this shell command.
std::string bench_on(const std::string& command, const std::string& head = "") {
  return head + R"(
    shape = "2x1x1"
    [processes]
    [network_board]
    device = "{scratch}/tty"
    run = ["toroid", "cable", "{device}", "--", "sh", "-c", ")" +
         command + "\"]\n";
}

std::vector<std::string> answers_of_rtl(const std::string& stream) {
  write_file("stream", stream);
  const Outcome outcome = shell("toroid-board <stream");
  BOOST_TEST(succeeded(outcome));
  return frames_in(outcome.output);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(hil_network_board)

BOOST_AUTO_TEST_CASE(the_suite_passes) {
  check_conformance(bench_with(""));
  BOOST_TEST(number_in_report("frames_damaged") + number_in_report("frames_sent_again") == 0);
}

BOOST_AUTO_TEST_CASE(the_suite_passes_with_one_byte_in_ten_thousand_damaged_and_replays) {
  const std::string bench = bench_with("--damage 0.0001");
  const Outcome outcome = check_conformance(bench);
  BOOST_TEST((number_in_report("frames_damaged") > 0 && number_in_report("frames_sent_again") > 0));
  check_replay(bench, outcome);
}

BOOST_AUTO_TEST_CASE(no_access_happens_twice_on_a_far_worse_line) {
  BOOST_TEST(succeeded(hil(bench_with("--damage 0.002 --lose 0.002"),
                           "tree_reduction memory_fifo --junit report.xml")));
  BOOST_TEST(number_in_report("frames_sent_again") > 10);
}

BOOST_AUTO_TEST_CASE(a_rank_that_outruns_the_line_is_held_back) {
  BOOST_TEST(succeeded(hil(bench_with("") + "program = 'trials_link'", "flood")));
}

BOOST_AUTO_TEST_CASE(ranks_share_a_node) {
  BOOST_TEST(
      succeeded(hil("mode = 'vn'\n" + bench_with(""), "remote_get global_barrier interrupts")));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(hil_board_faults)

BOOST_AUTO_TEST_CASE(the_rtl_refuses_another_version) {
  const std::vector answers{encoded(kind::welcome, 1, 9), encoded(kind::unbound, 0, 0)};
  BOOST_TEST(answers_of_rtl(encoded(kind::hello, 2, 9) + encoded(kind::data, 0, 0, packed({})) +
                            encoded(kind::poll, 1, 0)) == answers);
}

BOOST_AUTO_TEST_CASE(the_rtl_drops_a_repeated_write_and_rejects_a_gap) {
  const auto counter = static_cast<std::uint32_t>(
      hal::register_at(hal::block::reception_counter, 0, hal::counter_register::value));
  const auto write = [&](unsigned number, std::uint32_t value) {
    return encoded(kind::data, number, 0, packed({type::write_register, counter, value}));
  };
  const auto answers =
      answers_of_rtl(encoded(kind::hello, 1, 9) + encoded(kind::data, 0, 0, packed({})) +
                     write(1, 11) + write(2, 22) + write(1, 11) + write(4, 44) + write(5, 55) +
                     encoded(kind::data, 3, 0, packed({type::read_register, counter})));
  BOOST_REQUIRE(answers.size() == 4U);
  BOOST_TEST(answers[2] == encoded(kind::reject, 1, 3));
  BOOST_TEST(answers[3] == encoded(kind::data, 1, 4, packed({type::register_value, counter, 22})));
}

BOOST_AUTO_TEST_CASE(a_board_that_resets_fails_one_case_and_that_replays) {
  // The reset recurs, so this lies between the lengths of the two cases: about 1,700 and 3,900.
  const std::string bench = bench_with("--then reset --after 2800");
  const Outcome outcome = hil(bench, "put_and_get local_copy --junit report.xml --log link.log");
  BOOST_TEST(failed_saying(outcome, "the network board: it has been reset"));
  BOOST_TEST(contains(outcome.errors, "local_copy passed"));
  check_replay(bench, outcome);
}

BOOST_AUTO_TEST_CASE(a_board_that_goes_silent_or_is_unplugged_is_named) {
  BOOST_TEST(failed_saying(
      hil("timeouts.silence = 1\n" + bench_with("--then silence --after 500"), "registers"),
      "the network board: it has been silent for 1 s"));
  BOOST_TEST(failed_saying(hil(bench_with("--then unplug --after 500"), "registers"),
                           "the network board: its device has been unplugged"));
}

BOOST_AUTO_TEST_CASE(another_version_is_refused_in_the_handshake) {
  std::string welcomes;
  for (unsigned session = 0; session < 256; ++session) {
    welcomes += encoded(kind::welcome, 7, session);
  }
  write_file("welcomes", welcomes);
  BOOST_TEST(failed_saying(hil(bench_on("head -c 1 >/dev/null; cat welcomes -"), "registers"),
                           "it speaks version 7 of the link protocol, and this is version 1"));
}

BOOST_AUTO_TEST_CASE(a_board_that_is_not_what_the_bench_says_is_refused) {
  BOOST_TEST(failed_saying(hil(bench_on("tr a-z A-Z", "timeouts.start = 2"), "registers"),
                           "the network board: it did not answer within 2 s"));
  BOOST_TEST(failed_saying(hil(bench_on("toroid-board", "mesh = true"), "registers"),
                           "it holds a 2x1x1 torus, and the bench is a 2x1x1 mesh"));
  const std::string head = "shape = '2x1x1'\n[processes]\n[network_board]\n";
  BOOST_TEST(failed_saying(hil(head + "device = 'absent'", "registers"), "No such file"));
  BOOST_TEST(
      failed_saying(hil(head + "device = 'bench.toml'", "registers"), "not a serial device"));
}

BOOST_AUTO_TEST_CASE(it_is_loaded_once_and_reset_for_each_case) {
  const std::string commands = R"(reset = ["sh", "-c", "echo reset $0 >>done", "{case}"]
                                  load = ["sh", "-c", "echo load >>done"])";
  BOOST_TEST(succeeded(hil(bench_on("toroid-board") + commands, "local_copy deposit")));
  BOOST_TEST(read_file("done") == "reset local_copy\nload\nreset deposit\n");
  BOOST_TEST(failed_saying(hil(bench_on("toroid-board") + "load = ['false']", "deposit"),
                           "its load command failed: false ended with status 1"));
}

BOOST_AUTO_TEST_CASE(a_machine_check_and_a_time_out_are_explained) {
  const std::string bench = bench_with("") + "program = 'trials_link'";
  BOOST_TEST(
      failed_saying(hil(bench, "put_past_the_bound"),
                    "node (0,0,0): a DMA write is out of bounds (it would end at offset 200)"));
  const Outcome stuck = hil("timeouts.case = 4\n" + bench, "wait_for_nothing");
  BOOST_TEST(failed_saying(stuck, "did not end within 4 s of real time"));
  BOOST_TEST(contains(stuck.errors, "rank 0 is "));
  BOOST_TEST(!contains(stuck.errors, "deadlock"));
}

BOOST_AUTO_TEST_SUITE_END()
