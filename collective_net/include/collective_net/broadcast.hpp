// Sends bytes from one member of a class to the rest, at a line a tick.
#pragma once

#include <algorithm>
#include <cstddef>

#include "collective_net/port.hpp"

namespace toroid::tree {

/// The first line holds the length, so members that expect another stay in step. On a shared
/// channel it is an OR to which the others give zeroes, and so it tells the root that all have
/// begun.
class Broadcast {
 public:
  Broadcast(bool is_root, void* buffer, std::size_t bytes)
      : buffer_{static_cast<std::byte*>(buffer)}, capacity_{bytes}, is_root_{is_root} {}

  Progress advance(const Port& port);

  /// Until it is raised again, nothing past `limit` moves. It must not be inside the first line.
  void hold_at(std::size_t limit) { limit_ = limit; }
  [[nodiscard]] std::size_t moved_bytes() const {
    return std::min(moved_, std::min(bytes_, capacity_));
  }

  /// What the root sent. Anything past this member's own length was dropped.
  [[nodiscard]] std::size_t sent_bytes() const { return bytes_; }

 private:
  enum class Stage : std::uint8_t { send_first, receive_first, stream };

  bool send_first(const Port& port);
  bool receive_first(const Port& port);
  void send_rest(const Port& port);
  void receive_rest(const Port& port);

  std::byte* buffer_;
  std::size_t capacity_;
  std::size_t bytes_ = 0;
  std::size_t moved_ = 0;
  std::size_t limit_ = SIZE_MAX;
  bool is_root_;
  Stage stage_ = Stage::send_first;
};

}  // namespace toroid::tree
