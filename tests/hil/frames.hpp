// Frames as strings, for tests that play one end of a link.
#pragma once

#include <string>
#include <vector>

#include "link/channel.hpp"

namespace toroid::test {

inline std::string text_of(link::Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::string encoded(std::uint32_t kind, unsigned sequence, unsigned acknowledged,
                           std::string_view payload = {}) {
  return text_of(link::FrameEncoder{}.encode(
      {static_cast<std::uint8_t>(kind), static_cast<std::uint8_t>(sequence),
       static_cast<std::uint8_t>(acknowledged), link::bytes_of(payload)}));
}

inline std::string packed(const link::Message& message) {
  link::PackedMessage storage;
  storage.pack(message);
  return text_of(storage.payload());
}

/// Each whole frame in the stream, encoded afresh.
inline std::vector<std::string> frames_in(std::string_view stream) {
  link::FrameParser parser;
  std::vector<std::string> frames;
  for (const std::byte byte : link::bytes_of(stream)) {
    if (parser.take(byte) == link::FrameParser::Result::frame) {
      frames.push_back(text_of(link::FrameEncoder{}.encode(parser.frame())));
    }
  }
  return frames;
}

}  // namespace toroid::test
