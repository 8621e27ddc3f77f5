#include "collective_net/broadcast.hpp"

#include <algorithm>
#include <array>

#include "hal/bytes.hpp"

namespace toroid::tree {
namespace {

struct FirstLine {
  std::uint64_t bytes;
  std::array<std::byte, line_bytes - sizeof(std::uint64_t)> data;
};

constexpr std::size_t first_bytes = sizeof(FirstLine::data);

/// How much of a message goes in its first line. If it can, that leaves whole lines for the rest.
std::size_t head_of(std::size_t bytes) { return std::min(bytes % line_bytes, first_bytes); }

constexpr Header spread{hal::tree_op::spread, 1, true};

/// Moves whole lines until `end`, or until the window allows none. Returns how many more it allows.
/// The core has no time to spare beside a line a tick, so all that this loop does shows.
template <typename Allowed, typename Move>
std::uint32_t stream(std::byte* buffer, std::size_t& moved, std::size_t end, Allowed allowed,
                     Move move) {
  std::size_t whole = (end - moved) / line_bytes;
  std::byte* next = buffer + moved;
  std::uint32_t lines = allowed();
  for (; std::size_t{lines} - 1 < whole; lines = allowed()) {
    move(next, lines);
    next += std::size_t{lines} * line_bytes;
    whole -= lines;
  }
  if (lines != 0) {
    move(next, static_cast<std::uint32_t>(whole));
    next += whole * line_bytes;
    lines -= static_cast<std::uint32_t>(whole);
  }
  moved = static_cast<std::size_t>(next - buffer);
  return lines;
}

}  // namespace

Progress Broadcast::advance(const Port& port) {
  const Stage stage_before = stage_;
  const std::size_t moved_before = moved_;
  if ((stage_ == Stage::send_first && !send_first(port)) ||
      (stage_ == Stage::receive_first && !receive_first(port))) {
    return stage_ == stage_before ? Progress::none : Progress::some;
  }
  if (moved_ < bytes_) {
    is_root_ ? send_rest(port) : receive_rest(port);
  }
  if (moved_ >= bytes_) {
    return Progress::done;
  }
  return stage_ == stage_before && moved_ == moved_before ? Progress::none : Progress::some;
}

[[gnu::always_inline]] inline bool Broadcast::send_first(const Port& port) {
  const bool listens = !is_root_ || (port.shares_channel() && capacity_ > first_bytes);
  if (is_root_ || port.shares_channel()) {
    if (port.status().room() == 0) {
      return false;
    }
    FirstLine line{};
    if (is_root_) {
      line.bytes = bytes_ = capacity_;
      moved_ = head_of(bytes_);
      if (moved_ != 0) {
        hal::copy(line.data.data(), buffer_, moved_);
      }
    }
    port.send(port.shares_channel() ? Header{hal::tree_op::bit_or, 1, !listens} : spread, &line, 1);
  }
  stage_ = listens ? Stage::receive_first : Stage::stream;
  return true;
}

[[gnu::always_inline]] inline bool Broadcast::receive_first(const Port& port) {
  if (port.status().arrived() == 0) {
    return false;
  }
  FirstLine line;
  port.receive(&line, 1);
  if (!is_root_) {
    bytes_ = static_cast<std::size_t>(line.bytes);
    moved_ = head_of(bytes_);
    if (moved_ != 0) {
      hal::copy(buffer_, line.data.data(), std::min(moved_, capacity_));
    }
  }
  stage_ = Stage::stream;
  return true;
}

[[gnu::always_inline]] inline void Broadcast::send_rest(const Port& port) {
  port.set_header(spread);
  const std::uint32_t room = stream(
      buffer_, moved_, std::min(bytes_, limit_), [port] { return port.status().room(); },
      [port](std::byte* from, std::uint32_t lines) { port.send_more(from, lines); });
  if (moved_ < bytes_ && room != 0 && bytes_ <= limit_) {
    hal::Line line{};
    hal::copy(line.data(), buffer_ + moved_, bytes_ - moved_);
    port.send_more(line.data(), 1);
    moved_ = bytes_;
  }
}

[[gnu::always_inline]] inline void Broadcast::receive_rest(const Port& port) {
  const std::size_t kept = std::min(bytes_, capacity_);
  std::uint32_t arrived = stream(
      buffer_, moved_, std::max(moved_, std::min(kept, limit_)),
      [port] { return port.status().arrived(); },
      [port](std::byte* to, std::uint32_t lines) { port.receive(to, lines); });
  for (; moved_ < bytes_ && arrived != 0 && kept <= limit_; --arrived, moved_ += line_bytes) {
    hal::Line line;
    port.receive(line.data(), 1);
    if (moved_ < kept) {
      hal::copy(buffer_ + moved_, line.data(), kept - moved_);
    }
  }
}

}  // namespace toroid::tree
