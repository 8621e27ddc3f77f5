#include "protocols/eager.hpp"

#include <algorithm>

namespace toroid::msg {
namespace {

/// A copy of a message, for the DMA engine to read after the caller has its buffer back.
struct Bounce : Operation {
  BlockPool* pool;
  void* data;
  std::uint32_t bytes;

  void discard() {
    pool->give(data, bytes);
    pool->discard(*this);
  }
};

void send_copy(Engine& engine, const Peer& peer, const void* data, std::uint32_t bytes,
               Send& send) {
  void* const copy = engine.pool().take(bytes);
  hal::copy(copy, data, bytes);
  post_eager_data(peer, copy, bytes);
  engine.finish_in_turn(peer, send);

  auto& bounce = engine.pool().make<Bounce>();
  bounce.pool = &engine.pool();
  bounce.data = copy;
  bounce.bytes = bytes;
  bounce.done = completion_of<&Bounce::discard>(bounce);
  engine.finish_on_retirement(peer, bounce);
}

void send_whole(Engine& engine, Send& send) {
  post_eager_envelope(*send.peer, send.message);
  send_eager_data(engine, *send.peer, send.message.data, send.message.bytes, send);
}

EagerReceive*& arrivals_from(Engine& engine, std::uint32_t stream) {
  return engine.peer(Rank{wire::source.unpack(stream)}).arriving;
}

void hang_from_peer(Engine& engine, EagerReceive& receive) {
  receive.next = std::exchange(arrivals_from(engine, receive.stream), &receive);
}

[[gnu::noinline]] bool receive_other_data(Engine& engine, const dma::Packet& packet) {
  // A line broadcast may pass by while a direct message from the same rank is arriving.
  EagerReceive** link = &arrivals_from(engine, packet[wire::stream]);
  while ((*link)->stream != packet[wire::stream]) {
    link = &(*link)->next;
  }
  const EagerReceive& receive = **link;
  const std::uint32_t offset = std::min(packet[wire::offset], receive.capacity);
  const std::uint32_t end = packet[wire::offset] + packet[hal::header::bytes];
  hal::copy(receive.buffer + offset, packet.payload.data(),
            std::min(end, receive.capacity) - offset);
  if (end != receive.bytes) {
    return false;
  }
  *link = receive.next;
  receive.done();
  return true;
}

}  // namespace

constinit const Protocol eager_protocol{"eager, in place",
                                        when_there_is_room<eager_slots, send_whole>};
constinit const Protocol copied_eager_protocol{"eager, copied",
                                               when_there_is_room<eager_slots, send_whole>};
constinit const Protocol cached_eager_protocol{"eager, copied until the buffer is used often",
                                               when_there_is_room<eager_slots, send_whole>};

void send_eager_data(Engine& engine, const Peer& peer, const void* data, std::uint32_t bytes,
                     Send& send) {
  const auto cached = [&] {
    return &eager_protocol_for(engine.job(), bytes) == &cached_eager_protocol;
  };
  if (goes_in_place(engine.job(), bytes) ||
      (!engine.pins().empty() && cached() &&
       engine.pins().try_to_lend(send.loan, send.done, data, bytes))) {
    post_eager_data(peer, data, bytes);
    engine.finish_on_retirement(peer, send);
    return;
  }
  send_copy(engine, peer, data, bytes, send);
  // The cache's books are kept after the doorbell, while the message is on its way.
  if (cached()) {
    engine.pins().note_copy(data, bytes);
  }
}

bool receive_eager_start(Engine& engine, const dma::Packet& packet) {
  const Handler& handler = engine.handler_for(packet);
  const Envelope envelope = envelope_of(packet, extra_in<hal::WireWord>(packet).get());
  EagerReceive& receive = handler.on_eager(handler.context, envelope);
  receive.bytes = envelope.bytes;
  receive.stream = wire::typed(wire::Type::eager_data, packet[wire::origin]);

  if (receive.capacity < receive.bytes) [[unlikely]] {
    hang_from_peer(engine, receive);
    return false;
  }
  NewestArrival& newest = engine.newest_arrival();
  if (newest.stream != NewestArrival::none) {
    hang_from_peer(engine, *newest.receive);
  }
  newest = {receive.stream, receive.bytes, &receive};
  return false;
}

bool receive_eager_data(Engine& engine, const dma::Packet& packet) {
  NewestArrival& newest = engine.newest_arrival();
  const std::uint32_t offset = packet[wire::offset];
  const std::uint32_t bytes = packet[hal::header::bytes];
  // The last packet is the one that the receiver waits for, so it is tested for first.
  if (hal::all_zero(packet[wire::stream] ^ newest.stream, (offset + bytes) ^ newest.bytes)) {
    const EagerReceive& receive = *newest.receive;
    newest.stream = NewestArrival::none;
    __builtin_memcpy(receive.buffer + offset, packet.payload.data(), bytes);
    receive.done();
    return true;
  }
  if (packet[wire::stream] != newest.stream) {
    return receive_other_data(engine, packet);
  }
  __builtin_memcpy(newest.receive->buffer + offset, packet.payload.data(), bytes);
  return false;
}

}  // namespace toroid::msg
