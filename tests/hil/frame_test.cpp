#include <boost/test/unit_test.hpp>

#include "hil/frames.hpp"
#include "model/random.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

using namespace toroid;
using namespace toroid::test;
using namespace std::string_literals;
using Frames = std::vector<std::string>;
using State = link::Channel::State;
namespace kind = hal::frame_kind;

namespace {

/// Flags, escapes and small numbers are common.
std::string awkward_bytes(sim::Random& random, std::size_t count) {
  std::string bytes(count, '\0');
  for (char& byte : bytes) {
    const std::array choices{0x7dU + random.below(2), random.below(8), random.below(256)};
    byte = static_cast<char>(choices[random.below(3)]);
  }
  return bytes;
}

std::string any_frame(sim::Random& random) {
  return encoded(random.below(256), random.below(256), random.below(256),
                 awkward_bytes(random, random.below(link::Frame::longest_payload + 1)));
}

std::string all_frames_of(link::Channel& channel) {
  std::string stream;
  for (link::Bytes frame = channel.next_frame(); !frame.empty(); frame = channel.next_frame()) {
    stream += text_of(frame);
  }
  return stream;
}

/// One end of a noisy line. It sends numbered messages, and checks those that it gets.
struct Talker {
  link::Channel channel;
  std::string on_the_way{};
  std::uint32_t sent = 0;
  std::uint32_t received = 0;

  static std::string data_of(std::uint32_t number) {
    sim::Random random{number, 0};
    return awkward_bytes(random, number % 7 == 0 ? hal::cut::data_bytes.value : random.below(20));
  }

  void take_turn(Talker& other, sim::Random& random, double noise, std::uint32_t goal) {
    for (auto count = random.below(12);
         count > 0 && sent < goal && channel.state() == State::bound && channel.has_room();
         --count) {
      channel.send({.value = sent, .data = link::bytes_of(data_of(sent))});
      ++sent;
    }
    for (auto count = random.below(12); count > 0 && channel.has_message();
         --count, channel.pop()) {
      const link::Message message = channel.front().unpack();
      BOOST_REQUIRE(message.value == received && message.text() == data_of(received));
      ++received;
    }
    // Now and then whole frames vanish, which no check can notice.
    const std::string frames = all_frames_of(channel);
    for (const char byte : random.fraction() < 20 * noise ? "" : frames) {
      on_the_way +=
          random.fraction() < noise ? awkward_bytes(random, random.below(3)) : std::string{byte};
    }
    const std::size_t arriving = std::min<std::size_t>(random.below(600), on_the_way.size());
    other.channel.receive(link::bytes_of(on_the_way).first(arriving));
    on_the_way.erase(0, arriving);
  }
};

link::Channel::Counts converse(std::uint64_t seed, double noise) {
  constexpr std::uint32_t goal = 600;
  sim::Random random{seed, 0};
  Talker host{link::Channel::host(9)};
  Talker device{link::Channel::device()};
  for (int turn = 1; host.received < goal || device.received < goal; ++turn) {
    BOOST_REQUIRE_MESSAGE(turn < 100'000, "stuck with seed " << seed);
    host.take_turn(device, random, noise, goal);
    device.take_turn(host, random, noise, goal);
    if (turn % 8 == 0) {
      host.channel.prompt();
    }
  }
  return link::Channel::Counts{host.channel.counts()} += device.channel.counts();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(link_frames)

BOOST_AUTO_TEST_CASE(the_frames_on_the_protocols_page_are_what_is_sent) {
  BOOST_TEST(encoded(kind::hello, 1, 0x7e) == "\x7e\x01\x01\x7d\x5e\x5f\xde\x25\x50\x7e"s);
  const link::Message write{hal::message_type::write_register, 0x2010, 5, {}, 1, 2};
  BOOST_TEST(
      encoded(kind::data, 3, 4, packed(write)) ==
      "\x7e\x03\x03\x04\x0a\x01\x00\x00\x00\x00\x20\x10\x00\x00\x00\x05\x49\x77\xe9\x46\x7e"s);
}

BOOST_AUTO_TEST_CASE(any_frame_is_found_after_any_noise) {
  sim::Random random{1, 0};
  for (int round = 0; round < 500; ++round) {
    const std::string frame = any_frame(random);
    BOOST_REQUIRE(frames_in(awkward_bytes(random, random.below(700)) + frame) == Frames{frame});
  }
}

BOOST_AUTO_TEST_CASE(a_changed_or_lost_byte_costs_one_frame_and_invents_none) {
  sim::Random random{2, 0};
  for (int round = 0; round < 6; ++round) {
    const std::string frame = any_frame(random);
    const std::string next = any_frame(random);
    for (std::size_t place = 1; place + 1 < frame.size(); ++place) {
      std::string changed = frame;
      changed[place] = static_cast<char>(changed[place] ^ static_cast<char>(1 + random.below(255)));
      BOOST_REQUIRE(frames_in(changed + next) == Frames{next});
      BOOST_REQUIRE(frames_in(std::string{frame}.erase(place, 1) + next) == Frames{next});
      BOOST_REQUIRE(frames_in(frame.substr(0, place) + next) == Frames{next});
    }
  }
}

BOOST_AUTO_TEST_CASE(a_frame_past_the_limit_is_damaged_though_its_check_is_good) {
  const std::string longest(link::Frame::longest_payload, 'a');
  BOOST_TEST(frames_in(encoded(kind::data, 0, 0, longest)).size() == 1U);
  BOOST_TEST(frames_in(encoded(kind::data, 0, 0, longest + 'a')).empty());
}

BOOST_AUTO_TEST_CASE(the_fuzzers_checks_hold_for_seeded_inputs) {
  sim::Random random{3, 0};
  for (int round = 0; round < 150; ++round) {
    const std::string input =
        "\0\1\1\0"s + awkward_bytes(random, random.below(600)) + any_frame(random);
    BOOST_CHECK_NO_THROW(
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size()));
  }
}

BOOST_AUTO_TEST_CASE(a_clean_line_repeats_nothing) { BOOST_TEST(converse(1, 0).resent == 0U); }

BOOST_AUTO_TEST_CASE(messages_arrive_once_and_in_order_on_a_noisy_line) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const link::Channel::Counts counts = converse(seed, seed % 2 == 0 ? 3e-4 : 4e-3);
    BOOST_TEST((counts.damaged > 0 && counts.resent > 0));
  }
}

BOOST_AUTO_TEST_CASE(both_ends_refuse_another_version) {
  link::Channel host = link::Channel::host(9);
  host.receive(link::bytes_of(encoded(kind::welcome, 2, 9)));
  BOOST_TEST((host.state() == State::other_version && host.peer_version() == 2));

  link::Channel device = link::Channel::device();
  device.receive(
      link::bytes_of(encoded(kind::hello, 2, 9) + encoded(kind::data, 0, 0, packed({}))));
  BOOST_TEST(all_frames_of(device) == encoded(kind::welcome, 1, 9));
  BOOST_TEST((device.state() == State::unbound && !device.has_message()));
}

BOOST_AUTO_TEST_CASE(frames_of_an_earlier_session_are_ignored) {
  link::Channel host = link::Channel::host(9);
  host.receive(link::bytes_of(encoded(kind::welcome, 1, 8) + encoded(kind::data, 0, 0, packed({})) +
                              encoded(kind::unbound, 0, 0) + encoded(kind::welcome, 1, 9)));
  BOOST_TEST((host.state() == State::bound && !host.has_message()));
}

BOOST_AUTO_TEST_SUITE_END()
