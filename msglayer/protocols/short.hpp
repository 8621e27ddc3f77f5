// The short protocols: info and data travel in one packet, and the handler reads them in the
// reception FIFO. The budget is one descriptor, one doorbell and no register read.
#pragma once

#include "protocols/send.hpp"

namespace toroid::msg {

[[gnu::always_inline]] inline void post_short(const Peer& peer, const Message& message) {
  push_envelope(peer, wire::Type::short_message, message, message.data, message.bytes);
  peer.outlet->ring_doorbell();
}

/// The same, but the info goes from registers straight into the packet.
template <typename Info, typename... Parts>
[[gnu::always_inline]] inline void post_short_with(Outlet& outlet, const Peer& peer,
                                                   Dispatch dispatch, const void* data,
                                                   std::uint32_t bytes, const Parts&... of_info) {
  std::byte* const staging =
      outlet.push_staged(peer, wire::Type::short_message, addressing(dispatch, sizeof(Info)),
                         std::uint32_t{sizeof(Info)} + bytes);
  new (staging) Info{of_info...};
  hal::copy(staging + sizeof(Info), data, bytes);
  outlet.ring_doorbell();
}

/// Sends a message that fits in a packet, with no operation, unless it would have to wait.
[[nodiscard, gnu::always_inline]] inline bool try_send_short(const Peer& peer,
                                                             const Message& message) {
  if (!peer.outlet->is_clear()) [[unlikely]] {
    return false;
  }
  post_short(peer, message);
  return true;
}

/// The message must have no info, and the outlet room. The DMA engine reads the caller's buffer.
[[gnu::always_inline]] inline void post_short_in_place(const Peer& peer, const Message& message) {
  Outlet& outlet = *peer.outlet;
  outlet.push(peer, wire::Type::short_message, addressing(message.dispatch, 0), message.data,
              message.bytes);
  outlet.ring_doorbell();
}

}  // namespace toroid::msg
