#include "link/frame.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace toroid::link {
namespace {

constexpr std::byte flag{hal::cut::flag.value};
constexpr std::byte escape{hal::cut::escape.value};
constexpr std::byte escaped_bit{0x20};

// Ethernet's CRC-32. Over a body and its own check, it always comes to the residue.
constexpr std::uint32_t crc_seed = 0xffff'ffff;
constexpr std::uint32_t crc_residue = 0xdebb'20e3;

constexpr auto crc_table = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t index = 0; index < table.size(); ++index) {
    std::uint32_t crc = index;
    for (int bit = 0; bit < 8; ++bit) {
      crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xedb8'8320 : 0);
    }
    table[index] = crc;
  }
  return table;
}();

std::uint32_t crc_step(std::uint32_t crc, std::byte byte) {
  return crc >> 8 ^ crc_table[(crc ^ static_cast<std::uint32_t>(byte)) & 0xff];
}

}  // namespace

Bytes FrameEncoder::encode(const Frame& frame) {
  size_ = 0;
  crc_ = crc_seed;
  line_[size_++] = flag;
  for (const std::uint8_t field : {frame.kind, frame.sequence, frame.acknowledged}) {
    put(std::byte{field});
  }
  for (const std::byte byte : frame.payload) {
    put(byte);
  }
  const std::uint32_t check = ~crc_;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    put(static_cast<std::byte>(check >> shift));
  }
  line_[size_++] = flag;
  return {line_.data(), size_};
}

void FrameEncoder::put(std::byte byte) {
  crc_ = crc_step(crc_, byte);
  if (byte == flag || byte == escape) {
    line_[size_++] = escape;
    byte ^= escaped_bit;
  }
  line_[size_++] = byte;
}

FrameParser::Result FrameParser::take(std::byte byte) {
  if (byte == flag) {
    return finish();
  }
  if (byte == escape && !escaped_) {
    escaped_ = true;
    return Result::nothing;
  }
  if (std::exchange(escaped_, false)) {
    byte ^= escaped_bit;
  }
  if (size_ < body_.size()) {
    body_[size_] = byte;
  }
  size_ = std::min(size_, body_.size()) + 1;
  return Result::nothing;
}

FrameParser::Result FrameParser::finish() {
  last_size_ = std::exchange(size_, 0);
  if (std::exchange(escaped_, false)) {
    return Result::damaged;
  }
  if (last_size_ == 0) {
    return Result::nothing;
  }
  const bool whole =
      last_size_ >= Frame::header_bytes + Frame::check_bytes && last_size_ <= body_.size() &&
      std::accumulate(body_.data(), body_.data() + last_size_, crc_seed, crc_step) == crc_residue;
  return whole ? Result::frame : Result::damaged;
}

Frame FrameParser::frame() const {
  const auto field = [&](std::size_t index) { return static_cast<std::uint8_t>(body_[index]); };
  return {field(0), field(1), field(2),
          Bytes{body_}.first(last_size_ - Frame::check_bytes).subspan(Frame::header_bytes)};
}

}  // namespace toroid::link
