#include "dcmf/order.hpp"

#include "protocols/notice.hpp"

namespace toroid::dcmf {
namespace {

void send_notice(msg::Engine& engine, msg::Peer& peer, Sequencer::Notice notice) {
  const hal::WireWord word = static_cast<std::uint32_t>(notice);
  msg::send_notice(engine, peer, msg::Dispatch::confirmation, &word, sizeof word);
}

bool must_wait(msg::Engine& engine, const Turn& turn) {
  msg::Order& order = *turn.peer->order;
  const bool one_sided = turn.kind == Turn::Kind::put || turn.kind == Turn::Kind::get;
  if (one_sided && std::exchange(turn.peer->has_unconfirmed_sends, false)) {
    send_notice(engine, *turn.peer, Sequencer::Notice::please_confirm);
    ++order.unconfirmed;
  }
  // Ordered gets are served in order and answered by one route, so they need not wait for each
  // other.
  return order.unsettled != 0 || (order.ordered_gets != 0 && turn.kind != Turn::Kind::get) ||
         (one_sided && order.unconfirmed != 0);
}

}  // namespace

msg::Order& Sequencer::order_of(msg::Peer& peer) {
  if (peer.order == nullptr) {
    peer.order = &engine_.pool().make<msg::Order>();
  }
  return *peer.order;
}

void Sequencer::admit(Turn& turn, msg::Peer& peer, Turn::Kind kind, bool sequential,
                      msg::Completion start) {
  turn.peer = &peer;
  turn.kind = kind;
  turn.sequential = sequential;
  turn.done = start;
  order_of(peer).held.submit(engine_, turn, try_turn);
}

bool Sequencer::try_turn(msg::Engine& engine, msg::Operation& operation) {
  const auto& turn = static_cast<Turn&>(operation);
  msg::Order& order = *turn.peer->order;
  if (turn.sequential && must_wait(engine, turn)) {
    return false;
  }
  switch (turn.kind) {
    case Turn::Kind::send:
      turn.peer->has_unconfirmed_sends |= turn.sequential;
      break;
    case Turn::Kind::confirmed_send:
      ++order.unconfirmed;
      break;
    case Turn::Kind::rendezvous:
      ++order.unsettled;
      break;
    case Turn::Kind::get:
      ++(turn.sequential ? order.ordered_gets : order.unsettled);
      break;
    case Turn::Kind::put:
      break;
  }
  turn.done();
  return true;
}

void Sequencer::settle(const Turn& get) {
  msg::Order& order = *get.peer->order;
  --(get.sequential ? order.ordered_gets : order.unsettled);
  order.held.resume(engine_);
}

void Sequencer::notify(msg::Rank rank, Notice notice) {
  send_notice(engine_, engine_.peer(rank), notice);
}

void Sequencer::on_notice(void* context, const msg::Envelope& envelope, const std::byte* /*data*/) {
  auto& sequencer = *static_cast<Sequencer*>(context);
  const auto notice = static_cast<Notice>(static_cast<const hal::WireWord*>(envelope.info)->get());
  if (notice == Notice::please_confirm) {
    sequencer.notify(envelope.source, Notice::send_handled);
    return;
  }
  msg::Order& order = *sequencer.engine_.peer(envelope.source).order;
  --(notice == Notice::send_handled ? order.unconfirmed : order.unsettled);
  order.held.resume(sequencer.engine_);
}

}  // namespace toroid::dcmf
