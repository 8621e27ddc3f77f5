// The eager protocols: an envelope, and straight behind it the data, which the receiver copies out
// of its FIFO. The budget is two descriptors and two doorbells. They differ in what the DMA reads.
#pragma once

#include "protocols/send.hpp"

namespace toroid::msg {

inline constexpr std::uint32_t eager_slots = 2;

/// The outlet must have room. `data` is the message's own, or a copy.
[[gnu::always_inline]] inline void post_eager(const Peer& peer, const Message& message,
                                              const void* data) {
  Outlet& outlet = *peer.outlet;
  const hal::WireWord bytes = message.bytes;
  push_envelope(peer, wire::Type::eager_start, message, &bytes, sizeof bytes);
  // The link carries the envelope while the second descriptor is written.
  outlet.ring_doorbell();
  outlet.push(peer, wire::Type::eager_data, 0, data, message.bytes);
  outlet.ring_doorbell();
}

void receive_eager_start(Engine& engine, const dma::Packet& packet);
void receive_eager_data(Engine& engine, const dma::Packet& packet);

}  // namespace toroid::msg
