// A tagged send or receive: the kind of message that MPI and the collectives use.
#pragma once

#include "protocols/rendezvous.hpp"

namespace toroid::msg {

class Mailbox;

/// Keeps the messages of one communicator or team apart from all others.
using Context = std::uint32_t;

struct Label {
  static constexpr std::int32_t any = hal::Waiting::any;

  Context context;
  std::int32_t source;  ///< The sender's number in its group.
  std::int32_t tag;

  /// Whether a receive with this label takes a message with the label `sent`.
  [[nodiscard]] constexpr bool admits(const Label& sent) const {
    return context == sent.context && (source == sent.source || source == any) &&
           (tag == sent.tag || tag == any);
  }
};

/// The caller owns it, and must keep it in place until it is finished.
struct Transfer {
  Transfer* next;
  bool finished;
  bool is_receive;
  /// If it has a function, that is called when the transfer finishes after the call that started
  /// it.
  Completion done;

  /// A receive's label loses its wildcards when it is matched.
  Label label;
  std::byte* buffer;
  std::uint32_t capacity;
  std::uint32_t bytes;  ///< As sent, so more than `capacity` if the message was cut short.

  union {
    Send send;
    EagerReceive eager;
    Get get;
  };

  /// What to tell the kernel while it is unfinished.
  [[nodiscard]] hal::Waiting waiting(const char* call) const {
    if (is_receive) {
      return {call, hal::Waiting::For::message, label.source, label.tag};
    }
    return {call, hal::Waiting::For::receiver, static_cast<std::int32_t>(send.peer->rank),
            label.tag};
  }

  void finish() {
    finished = true;
    if (done.function != nullptr) {
      done();
    }
  }
};

}  // namespace toroid::msg
