// The short protocol: info and data are copied into one packet, and the handler reads them in the
// reception FIFO. Its budget is one descriptor, one doorbell and no register read.
#pragma once

#include "protocols/send.hpp"

namespace toroid::msg {

[[gnu::always_inline]] inline void post_short(Engine& engine, const Peer& peer,
                                              const Message& message) {
  push_envelope(engine, peer, wire::Type::short_message, message, message.data, message.bytes);
  peer.outlet->ring_doorbell();
}

/// Sends a message that fits in a packet, with no operation, unless it would have to wait.
[[nodiscard, gnu::always_inline]] inline bool try_send_short(Engine& engine, const Peer& peer,
                                                             const Message& message) {
  if (!peer.outlet->is_clear()) [[unlikely]] {
    return false;
  }
  post_short(engine, peer, message);
  return true;
}

inline void receive_short(Engine& engine, const dma::Packet& packet) {
  const Handler& handler = engine.handler_for(packet);
  const std::uint32_t bytes = packet[hal::header::bytes] - packet[wire::info_bytes];
  handler.on_short(handler.context, envelope_of(packet, bytes), &extra_in<std::byte>(packet));
}

}  // namespace toroid::msg
