// Frames on a byte stream: flags at both ends, escapes inside, and a CRC-32.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "hal/map/link.hpp"

namespace toroid::link {

using Bytes = std::span<const std::byte>;

struct Frame {
  static constexpr std::size_t header_bytes = 3;
  static constexpr std::size_t check_bytes = 4;
  static constexpr std::size_t longest_payload =
      4 * hal::message::record.words + hal::cut::data_bytes;
  static constexpr std::size_t longest = header_bytes + longest_payload + check_bytes;

  std::uint8_t kind;
  std::uint8_t sequence;      ///< In `hello` and `welcome`, the version.
  std::uint8_t acknowledged;  ///< In `hello` and `welcome`, the session.
  Bytes payload;
};

class FrameEncoder {
 public:
  /// The result lasts until the next call.
  [[nodiscard]] Bytes encode(const Frame& frame);

 private:
  void put(std::byte byte);

  std::array<std::byte, 2 + 2 * Frame::longest> line_{};
  std::size_t size_ = 0;
  std::uint32_t crc_ = 0;
};

/// Takes any bytes at all. Whatever came before, it is in step again at the next flag.
class FrameParser {
 public:
  enum class Result : std::uint8_t { nothing, frame, damaged };

  [[nodiscard]] Result take(std::byte byte);

  /// Valid from when `take` gives `frame` until the next byte.
  [[nodiscard]] Frame frame() const;

 private:
  Result finish();

  std::array<std::byte, Frame::longest> body_{};
  std::size_t size_ = 0;  // one past the array for a frame that is too long
  std::size_t last_size_ = 0;
  bool escaped_ = false;
};

}  // namespace toroid::link
