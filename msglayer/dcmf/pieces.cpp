#include "dcmf/pieces.hpp"

#include "protocols/short.hpp"

namespace toroid::dcmf {
namespace {

struct Piece {
  Messager* messager;
  Multisend* whole;
  msg::Peer route;
  Turn turn;
  msg::Send send;

  void start() { send.start(messager->engine, msg::completion_of<&Piece::finish>(*this)); }

  void finish() {
    if (whole != nullptr && --whole->unfinished == 0) {
      call(whole->callback);
    }
    messager->engine.pool().discard(*this);
  }
};

}  // namespace

void Multisend::end() {
  if (--unfinished == 0) {
    last_step.done = callback_of(*this);
    messager->engine.finish(last_step);
  }
}

void send_piece(Messager& messager, msg::Peer& to, bool own_route, const msg::Message& message,
                const msg::Protocol& protocol, bool sequential, Multisend* whole) {
  const bool may_pass = own_route || sends_may_pass(to);
  to.has_unconfirmed_sends |= may_pass && sequential;
  // With no request to lend, a copy costs less than waiting for the buffer to be read.
  const bool is_short =
      &protocol == &msg::short_protocol || &protocol == &msg::short_in_place_protocol;
  if (may_pass && is_short && try_send_short(to, message)) {
    return;
  }
  auto& piece = messager.engine.pool().make<Piece>();
  piece.messager = &messager;
  piece.whole = whole;
  piece.route = to;
  piece.send.prepare(own_route ? piece.route : to, message, protocol);
  if (whole != nullptr) {
    ++whole->unfinished;
  }
  if (may_pass) {
    piece.start();
  } else {
    messager.sequencer.admit(piece.turn, to, Turn::Kind::send, sequential,
                             msg::completion_of<&Piece::start>(piece));
  }
}

}  // namespace toroid::dcmf
