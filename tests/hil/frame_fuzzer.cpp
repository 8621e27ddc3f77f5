// What must hold of the frame parser and a channel, whatever bytes come. scripts/fuzz gives this to
// libFuzzer, and frame_test.cpp gives it seeded inputs.
#include <algorithm>
#include <boost/crc.hpp>
#include <optional>
#include <stdexcept>
#include <vector>

#include "link/channel.hpp"

namespace {

using namespace toroid;
using Buffer = std::vector<std::byte>;
using Result = link::FrameParser::Result;

void require(bool holds, const char* what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

/// The body, less its check, that the protocol's page finds between two flags.
std::optional<Buffer> body_by_the_book(link::Bytes between) {
  Buffer body;
  for (std::size_t index = 0; index < between.size(); ++index) {
    const bool escapes = between[index] == std::byte{0x7d};
    if (escapes && ++index == between.size()) {
      return std::nullopt;
    }
    body.push_back(between[index] ^ static_cast<std::byte>(escapes ? 0x20 : 0));
  }
  if (body.size() < 7 || body.size() > 275) {
    return std::nullopt;
  }
  std::uint32_t check = 0;
  for (int count = 0; count < 4; ++count, body.pop_back()) {
    check = check << 8 | static_cast<std::uint32_t>(body.back());
  }
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  return crc.checksum() == check ? std::optional{body} : std::nullopt;
}

Buffer body_of(const link::Frame& frame) {
  Buffer body{std::byte{frame.kind}, std::byte{frame.sequence}, std::byte{frame.acknowledged}};
  std::ranges::copy(frame.payload, std::back_inserter(body));
  return body;
}

/// Returns how many frames there were.
std::size_t check_parser(link::Bytes stream) {
  link::FrameParser parser;
  std::size_t frames = 0;
  for (std::size_t index = 0, start = 0; index < stream.size(); ++index) {
    const Result result = parser.take(stream[index]);
    if (stream[index] != std::byte{0x7e}) {
      require(result == Result::nothing, "a verdict came before the flag");
      continue;
    }
    const link::Bytes between = stream.subspan(start, index - start);
    start = index + 1;
    if (const std::optional<Buffer> body = body_by_the_book(between)) {
      require(result == Result::frame && body_of(parser.frame()) == *body, "a frame was misread");
      ++frames;
    } else {
      require(result == (between.empty() ? Result::nothing : Result::damaged), "damage was missed");
    }
  }
  return frames;
}

/// Chance gives no good checks, so the input is also read as a list of frames to encode. Each
/// starts with its length.
Buffer as_good_frames(link::Bytes input) {
  Buffer stream;
  link::FrameEncoder encoder;
  std::size_t frames = 0;
  for (; input.size() >= 4; ++frames) {
    const auto field = [&](std::size_t index) { return static_cast<std::uint8_t>(input[index]); };
    const std::size_t bytes =
        std::min({std::size_t{field(0)} * 17 / 16, input.size() - 4, link::Frame::longest_payload});
    std::ranges::copy(encoder.encode({field(1), field(2), field(3), input.subspan(4, bytes)}),
                      std::back_inserter(stream));
    input = input.subspan(4 + bytes);
  }
  require(check_parser(stream) == frames, "an encoded frame was lost");
  return stream;
}

/// It echoes every message, but late, so that both its windows fill.
void check_channel(link::Channel channel, link::Bytes stream) {
  constexpr std::size_t step = 23;
  for (std::size_t start = 0; start < stream.size(); start += step) {
    channel.receive(stream.subspan(start, std::min(step, stream.size() - start)));
    for (; start % 16 == 0 && channel.has_message() && channel.has_room(); channel.pop()) {
      const link::Message message = channel.front().unpack();
      require(message.data.size() <= hal::cut::data_bytes, "a message is too long");
      channel.send(message);
    }
    std::size_t sent = 0;
    for (link::Bytes frame = channel.next_frame(); !frame.empty(); frame = channel.next_frame()) {
      require(check_parser(frame) == 1, "a channel sent a bad frame");
      require(++sent <= hal::cut::window + 2, "a channel sent more than its window");
    }
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const link::Bytes input = as_bytes(std::span{data, size});
  check_parser(input);
  for (const Buffer& stream : {Buffer(input.begin(), input.end()), as_good_frames(input)}) {
    check_channel(link::Channel::device(), stream);
    check_channel(link::Channel::host(0), stream);
  }
  return 0;
}
