#include "link/channel.hpp"

#include <utility>

namespace toroid::link {

namespace kind = hal::frame_kind;

Channel Channel::host(std::uint8_t session) {
  Channel channel;
  channel.is_host_ = true;
  channel.session_ = session;
  channel.prompt();
  return channel;
}

void Channel::prompt() {
  (state_ == State::unbound ? owes_greeting_ : owes_poll_) = true;
  has_rejected_ = false;
}

void Channel::receive(Bytes bytes) {
  for (const std::byte byte : bytes) {
    const FrameParser::Result result = parser_.take(byte);
    if (result == FrameParser::Result::frame) {
      ++counts_.frames;
      take(parser_.frame());
    } else if (result == FrameParser::Result::damaged && state_ == State::bound) {
      ++counts_.damaged;
      owes_reject_ = has_rejected_ = true;
    }
  }
}

void Channel::take(const Frame& frame) {
  if (frame.kind == kind::hello && !is_host_) {
    return take_hello(frame);
  }
  if (frame.kind == kind::poll && !is_host_) {
    owes_answer_ = true;
    has_rejected_ = false;
  }
  if (state_ == State::bound) {
    if (frame.kind == kind::unbound && is_host_) {
      state_ = State::peer_reset;
    } else if (frame.kind >= kind::data && frame.kind <= kind::poll) {
      take_acknowledgement(frame);
      take_sequence(frame);
    }
  } else if (is_host_ && state_ == State::unbound && frame.kind == kind::welcome &&
             frame.acknowledged == session_) {
    peer_version_ = frame.sequence;
    state_ = peer_version_ == hal::cut::version ? State::bound : State::other_version;
    owes_greeting_ = false;
  }
}

void Channel::take_hello(const Frame& frame) {
  peer_version_ = frame.sequence;
  session_ = frame.acknowledged;
  state_ = peer_version_ == hal::cut::version ? State::bound : State::unbound;
  acknowledged_ = next_ = furthest_ = queued_ = told_ = consumed_ = expected_ = 0;
  owes_answer_ = owes_reject_ = has_rejected_ = false;
  owes_greeting_ = true;
}

void Channel::take_acknowledgement(const Frame& frame) {
  const unsigned news = distance(acknowledged_, frame.acknowledged);
  if (news <= distance(acknowledged_, furthest_)) {
    if (frame.kind == kind::reject || news > distance(acknowledged_, next_)) {
      next_ = frame.acknowledged;
    }
    acknowledged_ = frame.acknowledged;
  }
}

void Channel::take_sequence(const Frame& frame) {
  // A line never reorders, so a number from ahead proves a loss. One from behind is a repeat.
  const unsigned missed = distance(expected_, frame.sequence);
  if (missed == 0) {
    if (frame.kind == kind::data && PackedMessage::fits(frame.payload) &&
        distance(consumed_, expected_) < window) {
      inbox_[expected_++ % window].assign(frame.payload);
      has_rejected_ = false;
    }
  } else if (missed <= window && !has_rejected_) {
    owes_reject_ = has_rejected_ = true;
  }
}

Bytes Channel::next_frame() {
  if (std::exchange(owes_greeting_, false)) {
    const auto greeting = static_cast<std::uint8_t>(is_host_ ? kind::hello : kind::welcome);
    return encoder_.encode({greeting, hal::cut::version.value, session_, {}});
  }
  if (state_ != State::bound) {
    return owes_answer_ ? encode(kind::unbound, 0) : Bytes{};
  }
  if (std::exchange(owes_reject_, false)) {
    return encode(kind::reject, next_);
  }
  if (std::exchange(owes_poll_, false)) {
    return encode(kind::poll, next_);
  }
  if (next_ != queued_) {
    const Number number = next_++;
    if (number == furthest_) {
      ++furthest_;
    } else {
      ++counts_.resent;
    }
    return encode(kind::data, number, outbox_[number % window].payload());
  }
  // The peer has no timer to beat, so it need hear only before it runs out of room.
  const bool due = owes_answer_ || distance(told_, consumed_) >= window / 2;
  return due ? encode(kind::status, next_) : Bytes{};
}

Bytes Channel::encode(std::uint32_t frame_kind, Number sequence, Bytes payload) {
  owes_answer_ = false;
  told_ = consumed_;
  return encoder_.encode({static_cast<std::uint8_t>(frame_kind), sequence, consumed_, payload});
}

}  // namespace toroid::link
