// Active messages: what a sender gives, and what a receiver's handler is told.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/peers.hpp"
#include "dma/reception_fifo.hpp"

namespace toroid::msg {

/// Names a handler. It means the same on every rank.
enum class Dispatch : std::uint16_t {
  tagged,
  credit,
  confirmation,
  withdrawal,
  window,
  first_free
};

inline constexpr unsigned most_handlers = 512;
inline constexpr std::uint32_t most_info_bytes = 128;
inline constexpr std::uint32_t most_message_bytes = INT32_MAX;

/// `info` is a header of the caller's own, which reaches the handler before the data does.
struct Message {
  Dispatch dispatch;
  const void* info;
  std::uint32_t info_bytes;
  const void* data;
  std::uint32_t bytes;
};

/// `info` is aligned to 16 bytes, and lasts only until the handler returns.
struct Envelope {
  Dispatch dispatch;
  Rank source;
  const void* info;
  std::uint32_t info_bytes;
  std::uint32_t bytes;
};

[[nodiscard]] inline Envelope envelope_of(const dma::Packet& packet, std::uint32_t bytes) {
  return {static_cast<Dispatch>(packet[wire::dispatch]), Rank{packet[wire::source]},
          packet.payload.data(), packet[wire::info_bytes], bytes};
}

/// What the sender put after the info.
template <typename Extra>
[[nodiscard]] const Extra& extra_in(const dma::Packet& packet) {
  return *reinterpret_cast<const Extra*>(packet.payload.data() + packet[wire::info_bytes]);
}

[[nodiscard]] inline Envelope envelope_of_short(const dma::Packet& packet) {
  return envelope_of(packet, packet[hal::header::bytes] - packet[wire::info_bytes]);
}

/// Where an eager message goes. What does not fit is dropped.
struct EagerReceive {
  std::byte* buffer;
  std::uint32_t capacity;
  Completion done;

  // Set by the protocol.
  std::uint32_t bytes;
  std::uint32_t stream;  ///< The header word that tells its packets from all others.
  EagerReceive* next;

  EagerReceive& into(void* memory, std::uint32_t room, Completion when_done) {
    buffer = static_cast<std::byte*>(memory);
    capacity = room;
    done = when_done;
    return *this;
  }
};

/// The eager message that began to arrive last, and fits its buffer. Others hang from their peers'
/// records.
struct NewestArrival {
  static constexpr std::uint32_t none = 0;
  std::uint32_t stream = none;
  std::uint32_t bytes = 0;
  EagerReceive* receive = nullptr;
};

/// A sender's invitation to fetch a message. A handler may keep a copy, and accept it later.
struct Offer {
  Rank source;
  std::uint32_t bytes;
  hal::BusAddress address;
  std::uint64_t cookie;
};

struct Handler;

/// Calls `handler.on_short` with what the packet holds.
inline void open_short_packet(const Handler& handler, const dma::Packet& packet);

/// Handlers run only inside `Engine::advance`, in the order in which each peer sent. They may send,
/// but cannot wait: while one runs, `advance` does nothing.
struct Handler {
  void (*on_short)(void* context, const Envelope& envelope, const std::byte* data);
  EagerReceive& (*on_eager)(void* context, const Envelope& envelope);
  void (*on_offer)(void* context, const Envelope& envelope, const Offer& offer);
  void* context;
  /// A short message comes here first. A handler in a hurry reads the packet for itself.
  void (*on_packet)(const Handler& handler, const dma::Packet& packet) = open_short_packet;
};

inline void open_short_packet(const Handler& handler, const dma::Packet& packet) {
  handler.on_short(handler.context, envelope_of_short(packet), &extra_in<std::byte>(packet));
}

}  // namespace toroid::msg
