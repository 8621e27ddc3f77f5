// A core's side of the cut: its register accesses go out, and the DMA engine's bursts come in.
// Calls must not overlap; each platform sees to that.
#pragma once

#include "hal/kernel_types.hpp"
#include "hal/personality.hpp"
#include "link/channel.hpp"

namespace toroid::link {

/// The line itself. Each platform defines these.
namespace port {

/// Returns how many bytes had arrived, without waiting.
std::size_t receive(std::span<std::byte> into);
void transmit(Bytes bytes);

/// Returns when bytes may have arrived, or after about a millisecond.
void wait();

}  // namespace port

class CoreEnd {
 public:
  /// Serves the link until the host starts this rank.
  void await_start();
  [[nodiscard]] const hal::Personality& personality() const { return personality_; }

  /// Each is ended by a zero.
  [[nodiscard]] std::span<char> arguments() { return {arguments_.data(), argument_bytes_}; }

  /// Does all that the host has asked for so far. It never waits, and says if anything came.
  bool serve();

  std::uint32_t read(hal::RegisterAddress address);
  void write(hal::RegisterAddress address, std::uint32_t value);

  const hal::Line& read_line(hal::RegisterAddress window);
  void write_line(hal::RegisterAddress window, const hal::Line& line);

  /// Returns when all earlier writes have reached the node.
  void drain();

  void wait_for_event(const hal::Waiting& note);

  /// Gives the processor up for a moment if the rank is doing nothing but poll.
  void polled_in_vain(std::uint64_t (*cycles)());

  [[nodiscard]] bool interrupt_raised() const { return interrupt_raised_; }

  void declare(const void* memory, std::size_t bytes);
  void withdraw(const void* memory, std::size_t bytes);
  void print(std::string_view text);

  /// Others may still read this rank's memory, so these serve the link for as long as it lasts.
  [[noreturn]] void exit(int status);
  [[noreturn]] void abort_job(int status, std::string_view cause);

 private:
  template <typename Condition>
  void serve_until(Condition condition);
  void send(const Message& message);
  void send_text(std::uint32_t type, std::string_view text);
  void send_extent(std::uint32_t type, const void* memory, std::size_t bytes);
  [[noreturn]] void send_last(std::uint32_t type, int status);
  void obey(const Message& message);
  void flush();

  Channel channel_ = Channel::device();
  hal::Personality personality_{};
  std::array<char, hal::cut::data_bytes> arguments_{};
  std::size_t argument_bytes_ = 0;
  std::uint64_t last_vain_poll_ = 0;
  std::uint32_t value_ = 0;
  hal::Line line_{};
  bool has_value_ = false;
  bool started_ = false;
  bool outlived_ = false;  // the host has begun another session
  bool event_ = false;
  bool interrupt_raised_ = false;
};

}  // namespace toroid::link
