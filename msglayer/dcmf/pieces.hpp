// Sends that the caller gives no request for: a Control, or one piece of a multisend.
#pragma once

#include "dcmf/messager.hpp"

namespace toroid::dcmf {

/// A request that is finished when all of its pieces are.
struct Multisend : Request {
  msg::Operation last_step;
  std::uint32_t unfinished;

  /// Pieces are sent between these two.
  void begin() { unfinished = 1; }
  void end();
};

/// Sends from storage in the engine's pool. `whole` may be null. `to` may be a temporary, for a
/// route of the caller's own, if `own_route`; such a message keeps no order with others.
void send_piece(Messager& messager, msg::Peer& to, bool own_route, const msg::Message& message,
                const msg::Protocol& protocol, bool sequential, Multisend* whole);

}  // namespace toroid::dcmf
