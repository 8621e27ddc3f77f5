// Consistency. All that a rank sends to a peer arrives in order, which gives MATCH. SEQUENTIAL
// needs more wherever an operation takes effect later than it arrives:
//
//   a Get reads when its turn comes in the peer's FIFO     later operations wait for its reply
//   a rendezvous is fetched by the peer                    later ones wait for a confirmation
//   any Send is handled when the peer next advances        later Puts and Gets wait for one
//
// A peer confirms a Send only if asked. Once a rank has taken up Put or Get, each of its sequential
// Sends asks. For any from before that, it asks when it needs to know.
#pragma once

#include "core/engine.hpp"

namespace toroid::msg {

struct Order {
  Backlog held;
  std::uint32_t ordered_gets = 0;
  std::uint32_t unsettled = 0;  ///< Other gets, and sequential rendezvous.
  std::uint32_t unconfirmed = 0;
};

}  // namespace toroid::msg

namespace toroid::dcmf {

[[nodiscard]] inline bool sends_may_pass(const msg::Peer& peer) {
  const msg::Order* const order = peer.order;
  return order == nullptr || (order->held.empty() && (order->ordered_gets | order->unsettled) == 0);
}

/// An operation that may have to wait for its turn.
struct Turn : msg::Operation {
  enum class Kind : std::uint8_t { send, confirmed_send, rendezvous, put, get };

  msg::Peer* peer;
  Kind kind;
  bool sequential;
  // `done` is called when its turn comes.
};

class Sequencer {
 public:
  enum class Notice : std::uint32_t { send_handled, rendezvous_handled, please_confirm };

  explicit Sequencer(msg::Engine& engine) : engine_{engine} {}

  [[nodiscard]] const msg::Handler& handler() const { return handler_; }

  void expect_one_sided() { one_sided_ = true; }
  [[nodiscard]] bool is_one_sided() const { return one_sided_; }

  /// Calls `start` now, or as soon as the order allows.
  void admit(Turn& turn, msg::Peer& peer, Turn::Kind kind, bool sequential, msg::Completion start);

  /// A get has finished. What waited for it starts.
  void settle(const Turn& get);

  void notify(msg::Rank rank, Notice notice);

 private:
  msg::Order& order_of(msg::Peer& peer);
  static bool try_turn(msg::Engine& engine, msg::Operation& operation);
  static void on_notice(void* context, const msg::Envelope& envelope, const std::byte* data);

  msg::Engine& engine_;
  bool one_sided_ = false;
  msg::Handler handler_{on_notice, nullptr, nullptr, this};
};

}  // namespace toroid::dcmf
