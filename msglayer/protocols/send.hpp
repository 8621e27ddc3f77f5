// Sending an active message: the protocols, and the choice among them.
#pragma once

#include <array>

#include "core/engine.hpp"
#include "hal/bytes.hpp"

namespace toroid::msg {

struct Send : Operation {
  Peer* peer;
  Message message;
  alignas(hal::size::beat_bytes.value) std::array<std::byte, most_info_bytes> info;
};

struct Protocol {
  const char* name;
  Operation::Step start;
};

extern const Protocol short_protocol;
extern const Protocol eager_protocol;
extern const Protocol rendezvous_protocol;

[[nodiscard]] inline bool is_short(const hal::Tuning& tuning, const Message& message) {
  return message.bytes <= tuning.short_limit &&
         message.info_bytes + message.bytes <= hal::size::payload_bytes;
}

[[nodiscard]] inline const Protocol& protocol_for(const hal::Tuning& tuning,
                                                  const Message& message) {
  if (is_short(tuning, message)) {
    return short_protocol;
  }
  return message.bytes <= tuning.eager_limit ? eager_protocol : rendezvous_protocol;
}

/// The info is copied at once. The data must stay as it is until `done` is called.
inline void send(Engine& engine, Send& operation, Peer& peer, const Message& message,
                 const Protocol& protocol, Completion done) {
  hal::copy(operation.info.data(), message.info, message.info_bytes);
  operation.peer = &peer;
  operation.message = message;
  operation.message.info = operation.info.data();
  operation.done = done;
  engine.submit(peer, operation, protocol.start);
}

/// Pushes the first packet of a message: its info, then `extra`. The outlet must have room.
inline void push_envelope(Engine& engine, const Peer& peer, wire::Type type, const Message& message,
                          const void* extra, std::uint32_t extra_bytes) {
  std::byte* const staging = peer.outlet->staging();
  hal::copy(staging, message.info, message.info_bytes);
  hal::copy(staging + message.info_bytes, extra, extra_bytes);
  const std::uint32_t addressing =
      wire::dispatch.pack(static_cast<std::uint32_t>(message.dispatch)) |
      wire::info_bytes.pack(message.info_bytes);
  peer.outlet->push({engine.header_to(peer, type, addressing), engine.source_at(staging),
                     message.info_bytes + extra_bytes});
}

[[nodiscard]] inline Envelope envelope_of(const dma::Packet& packet, std::uint32_t bytes) {
  return {Rank{packet[wire::source]}, packet.payload.data(), packet[wire::info_bytes], bytes};
}

/// What `push_envelope` put after the info.
template <typename Extra>
[[nodiscard]] const Extra& extra_in(const dma::Packet& packet) {
  return *reinterpret_cast<const Extra*>(packet.payload.data() + packet[wire::info_bytes]);
}

}  // namespace toroid::msg
