// Sending an active message: the protocols, and the choice among them.
#pragma once

#include <algorithm>
#include <array>

#include "core/engine.hpp"
#include "hal/bytes.hpp"

namespace toroid::msg {

struct Protocol {
  const char* name;
  Operation::Step start;
};

extern const Protocol short_protocol;
extern const Protocol short_in_place_protocol;
extern const Protocol eager_protocol;
extern const Protocol copied_eager_protocol;
extern const Protocol cached_eager_protocol;
extern const Protocol rendezvous_protocol;

struct Send : Operation {
  Peer* peer;
  const Protocol* protocol;
  Message message;
  Loan loan;
  alignas(hal::size::beat_bytes.value) std::array<std::byte, most_info_bytes> info;

  /// The info is copied at once. The data must stay as it is until `done` is called.
  void prepare(Peer& to, const Message& what, const Protocol& how) {
    hal::copy(info.data(), what.info, what.info_bytes);
    peer = &to;
    protocol = &how;
    message = what;
    message.info = info.data();
  }

  void start(Engine& engine, Completion when_done) {
    done = when_done;
    engine.submit(*peer, *this, protocol->start);
  }
};

/// The first step of a protocol that needs this many slots in the peer's outlet.
template <std::uint32_t Slots, void (*Act)(Engine&, Send&)>
bool when_there_is_room(Engine& engine, Operation& operation) {
  auto& send = static_cast<Send&>(operation);
  if (!send.peer->outlet->has_room(Slots)) {
    return false;
  }
  Act(engine, send);
  return true;
}

[[nodiscard]] inline bool is_short(const hal::Tuning& tuning, const Message& message) {
  return message.bytes <=
         std::min(tuning.short_limit, hal::size::payload_bytes - message.info_bytes);
}

/// Whether the DMA engine should read the caller's own buffer.
[[nodiscard]] inline bool goes_in_place(const Job& job, std::uint32_t bytes) {
  return !job.paging.paged && bytes >= job.tuning.copy_below;
}

[[nodiscard]] inline const Protocol& eager_protocol_for(const Job& job, std::uint32_t bytes) {
  if (goes_in_place(job, bytes)) {
    return eager_protocol;
  }
  const bool cached = job.tuning.pin_cache && bytes >= job.tuning.copy_below;
  return cached ? cached_eager_protocol : copied_eager_protocol;
}

/// The best of the protocols that send the data without being asked for it.
[[nodiscard]] inline const Protocol& pushing_protocol_for(const Job& job, const Message& message) {
  if (!is_short(job.tuning, message)) {
    return eager_protocol_for(job, message.bytes);
  }
  // A packet is read from one run of memory, so info and data must be copied together.
  const bool in_place = message.info_bytes == 0 && goes_in_place(job, message.bytes);
  return in_place ? short_in_place_protocol : short_protocol;
}

[[nodiscard]] inline const Protocol& protocol_for(const Job& job, std::uint32_t eager_limit,
                                                  const Message& message) {
  const bool pushed = message.bytes <= eager_limit || is_short(job.tuning, message);
  return pushed ? pushing_protocol_for(job, message) : rendezvous_protocol;
}

[[nodiscard]] inline const Protocol& protocol_for(const Job& job, const Peer& peer,
                                                  const Message& message) {
  return protocol_for(job, peer.outlet->eager_limit(), message);
}

/// If the tuning asks for it, rank 0 prints what `protocol_for` gives messages with this much info.
void show_protocols(const Job& job, const char* user, std::uint32_t info_bytes);

/// The last word of the header of a message's first packet.
[[nodiscard]] inline std::uint32_t addressing(Dispatch dispatch, std::uint32_t info_bytes) {
  return wire::dispatch.pack(static_cast<std::uint32_t>(dispatch)) |
         wire::info_bytes.pack(info_bytes);
}

/// Pushes the first packet of a message: its info, then `extra`. The outlet must have room.
[[gnu::always_inline]] inline void push_envelope(const Peer& peer, wire::Type type,
                                                 const Message& message, const void* extra,
                                                 std::uint32_t extra_bytes) {
  // The copies come last, so that few registers need saving round them.
  std::byte* const staging =
      peer.outlet->push_staged(peer, type, addressing(message.dispatch, message.info_bytes),
                               message.info_bytes + extra_bytes);
  hal::copy(staging, message.info, message.info_bytes);
  hal::copy(staging + message.info_bytes, extra, extra_bytes);
}

}  // namespace toroid::msg
