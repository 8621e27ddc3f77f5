// The eager protocols: an envelope, and straight behind it the data, which the receiver copies out
// of its FIFO. The budget is two descriptors and two doorbells. They differ in what the DMA reads.
#pragma once

#include "protocols/send.hpp"

namespace toroid::msg {

inline constexpr std::uint32_t eager_slots = 2;

/// It has a doorbell of its own, so that it travels while the data are made ready.
[[gnu::always_inline]] inline void post_eager_envelope(const Peer& peer, const Message& message) {
  const hal::WireWord bytes = message.bytes;
  push_envelope(peer, wire::Type::eager_start, message, &bytes, sizeof bytes);
  peer.outlet->ring_doorbell();
}

[[gnu::always_inline]] inline void post_eager_data(const Peer& peer, const void* data,
                                                   std::uint32_t bytes) {
  Outlet& outlet = *peer.outlet;
  outlet.push(peer, wire::Type::eager_data, 0, data, bytes);
  outlet.ring_doorbell();
}

/// Follows the envelope with the data, by whichever eager protocol suits the machine. Of `send`, it
/// needs only `done`.
void send_eager_data(Engine& engine, const Peer& peer, const void* data, std::uint32_t bytes,
                     Send& send);

bool receive_eager_start(Engine& engine, const dma::Packet& packet);
bool receive_eager_data(Engine& engine, const dma::Packet& packet);

}  // namespace toroid::msg
