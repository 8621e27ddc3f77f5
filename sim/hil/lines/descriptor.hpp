// An open file, and the bytes that it has not been able to take yet.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace toroid::sim::hil {

class Descriptor {
 public:
  Descriptor() = default;

  /// No later call on it waits.
  explicit Descriptor(int number) : number_{number} {
    fcntl(number, F_SETFL, fcntl(number, F_GETFL) | O_NONBLOCK);
  }

  Descriptor(Descriptor&& other) noexcept { *this = std::move(other); }
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    std::swap(unsent_, other.unsent_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) {
      close(number_);
    }
  }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

  [[nodiscard]] pollfd interest() const {
    return {number_, static_cast<short>(unsent_.empty() ? POLLIN : POLLIN | POLLOUT), 0};
  }

  /// What has arrived, which may be no bytes. Nothing once the other end has gone.
  [[nodiscard]] std::optional<std::string> receive() const {
    std::array<char, 4096> buffer;
    const ssize_t bytes = read(number_, buffer.data(), buffer.size());
    if (bytes == 0 || (bytes < 0 && errno != EAGAIN && errno != EINTR)) {
      return std::nullopt;
    }
    return std::string(buffer.data(), bytes > 0 ? static_cast<std::size_t>(bytes) : 0);
  }

  /// Sends as much as it can, what was left over first. A fault shows in `receive`.
  void send(std::string_view bytes = {}) {
    unsent_ += bytes;
    const ssize_t sent = unsent_.empty() ? 0 : write(number_, unsent_.data(), unsent_.size());
    unsent_.erase(0, sent > 0 ? static_cast<std::size_t>(sent) : 0);
  }

 private:
  int number_ = -1;
  std::string unsent_;
};

}  // namespace toroid::sim::hil
