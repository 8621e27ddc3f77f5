// A tagged send or receive: the kind of message that MPI and the collectives use.
#pragma once

#include "protocols/rendezvous.hpp"
#include "tagged/matching/match_queue.hpp"

namespace toroid::msg {

/// Data that is not one run of memory. Offsets count its bytes as they are sent.
class Packer {
 public:
  virtual void pack(std::size_t offset, std::byte* to, std::size_t bytes) const = 0;
  virtual void unpack(std::size_t offset, const std::byte* from, std::size_t bytes) const = 0;

  /// The mailbox has finished with it.
  virtual void release() = 0;

 protected:
  ~Packer() = default;
};

/// The caller owns it, and must keep it in place until it is finished. A receive's label loses its
/// wildcards when it is matched.
struct Transfer : Matchable {
  bool finished;
  bool is_receive;
  /// If it has a function, that is called when the transfer finishes after the call that started
  /// it.
  Completion done;

  // Of a receive. A send leaves `capacity` and `bytes` at 0.
  std::byte* buffer;
  Packer* packer;  ///< If set, it stands in for `buffer`.
  std::size_t capacity;
  std::size_t bytes;  ///< As sent, so more than `capacity` if the message was cut short.

  // Of a send.
  Rank receiver;
  std::uint32_t serial;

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
    return {call, hal::Waiting::For::receiver, static_cast<std::int32_t>(receiver), label.tag};
  }

  void finish() {
    finished = true;
    if (done.function != nullptr) {
      done();
    }
  }
};

}  // namespace toroid::msg
