// One end of a link: messages arrive once each and in order, whatever the line loses or damages.
// It does no I/O and has no clock. Only the host needs one, to know when to `prompt`.
#pragma once

#include "link/message.hpp"

namespace toroid::link {

class Channel {
 public:
  enum class State : std::uint8_t {
    unbound,
    bound,
    other_version,  ///< Host: the device speaks `peer_version()`.
    peer_reset,     ///< Host: the device has forgotten the session.
  };

  struct Counts {
    std::uint64_t frames = 0;   ///< Received whole.
    std::uint64_t damaged = 0;  ///< Not counting what comes before the session, such as a banner.
    std::uint64_t resent = 0;

    Counts& operator+=(const Counts& more) {
      return *this = {frames + more.frames, damaged + more.damaged, resent + more.resent};
    }
  };

  [[nodiscard]] static constexpr Channel device() { return Channel{}; }

  /// `session` should differ from that of the last host on the same line.
  [[nodiscard]] static Channel host(std::uint8_t session);

  void receive(Bytes bytes);

  /// What to put on the line next, or nothing. It lasts until the next call.
  [[nodiscard]] Bytes next_frame();

  /// Host: makes the device answer, which brings any loss to light.
  void prompt();

  [[nodiscard]] bool has_room() const { return distance(acknowledged_, queued_) < window; }
  void send(const Message& message) { outbox_[queued_++ % window].pack(message); }

  /// The peer has room to send only as messages are popped.
  [[nodiscard]] bool has_message() const { return consumed_ != expected_; }
  [[nodiscard]] const PackedMessage& front() const { return inbox_[consumed_ % window]; }
  void pop() { ++consumed_; }

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] unsigned peer_version() const { return peer_version_; }
  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  using Number = std::uint8_t;
  static constexpr unsigned window = hal::cut::window;

  [[nodiscard]] static unsigned distance(Number from, Number to) {
    return static_cast<Number>(to - from);
  }

  constexpr Channel() = default;

  void take(const Frame& frame);
  void take_hello(const Frame& frame);
  void take_acknowledgement(const Frame& frame);
  void take_sequence(const Frame& frame);
  Bytes encode(std::uint32_t kind, Number sequence, Bytes payload = {});

  bool is_host_ = false;
  State state_ = State::unbound;
  std::uint8_t session_ = 0;
  std::uint8_t peer_version_ = 0;

  // acknowledged_ <= next_ <= furthest_ <= queued_, and told_ <= consumed_ <= expected_.
  Number acknowledged_ = 0, next_ = 0, furthest_ = 0, queued_ = 0;
  Number told_ = 0, consumed_ = 0, expected_ = 0;

  bool owes_greeting_ = false;
  bool owes_answer_ = false;
  bool owes_poll_ = false;
  bool owes_reject_ = false;
  bool has_rejected_ = false;  // the frames that follow a gap need not each be rejected

  Counts counts_;
  FrameParser parser_;
  FrameEncoder encoder_;
  std::array<PackedMessage, window> inbox_, outbox_;
};

}  // namespace toroid::link
