// The host's end of every link, for one case. It keeps all the time-outs.
#pragma once

#include <deque>
#include <stdexcept>

#include "hil/lines/lines.hpp"
#include "link/channel.hpp"

namespace toroid::sim::hil {

/// It ends one case. Those after it still run.
struct CaseFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CaseTimeout : CaseFailure {
  using CaseFailure::CaseFailure;
};

/// Any call that may wait throws CaseFailure if any link fails.
class Switchboard {
 public:
  Switchboard(const Bench& bench, Lines& lines, std::uint8_t session);

  /// Moves bytes each way, and messages into the inboxes.
  void pump(bool wait);

  /// Waits until the link has room. The message leaves at the next `pump`.
  void send(std::size_t line, const link::Message& message);

  [[nodiscard]] bool has_message(std::size_t line) const { return !links_[line].inbox.empty(); }
  link::PackedMessage take(std::size_t line);

  /// Waits for the first message of that type, and takes it out of turn.
  link::PackedMessage await(std::size_t line, std::uint32_t type);

  /// Waits for the handshake, and returns the device's `identity` message.
  link::PackedMessage identify(std::size_t line);

  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;
  [[noreturn]] void refuse(std::size_t line, const link::Message& message) const;

  [[nodiscard]] link::Channel::Counts counts() const;

 private:
  struct Link {
    link::Channel channel;
    std::deque<link::PackedMessage> inbox{};
    bool open = false;
    std::uint64_t bytes_heard = 0;
    std::uint64_t frames_heard = 0;
    Milliseconds last_heard{};
    Milliseconds last_prompt{};
    Milliseconds first_unanswered{};
    unsigned unanswered = 0;
  };

  /// Waits a moment for `line`, and takes all that it has sent.
  void pump_for(std::size_t line);
  void collect(std::size_t line, std::size_t most);
  void take_in(const Arrival& arrival);
  void watch(std::size_t line);
  void require_start(std::size_t line) const;
  void flush();

  const Bench& bench_;
  Lines& lines_;
  std::vector<Link> links_;
};

}  // namespace toroid::sim::hil
