#include "protocols/eager.hpp"

#include <algorithm>

namespace toroid::msg {
namespace {

constexpr std::uint32_t descriptors = 2;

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

void post(Engine& engine, const Send& send, const void* data) {
  const Message& message = send.message;
  const hal::WireWord bytes = message.bytes;
  push_envelope(engine, *send.peer, wire::Type::eager_start, message, &bytes, sizeof bytes);
  send.peer->outlet->push({engine.header_to(*send.peer, wire::Type::eager_data, 0),
                           engine.source_at(data), message.bytes});
  send.peer->outlet->ring_doorbell();
}

void send_in_place(Engine& engine, Send& send) {
  post(engine, send, send.message.data);
  send.peer->outlet->finish_on_retirement(send);
}

void send_copy(Engine& engine, Send& send) {
  void* const copy = engine.pool().take(send.message.bytes);
  hal::copy(copy, send.message.data, send.message.bytes);
  post(engine, send, copy);
  engine.finish_in_turn(*send.peer, send);

  auto& bounce = engine.pool().make<Bounce>();
  bounce.pool = &engine.pool();
  bounce.data = copy;
  bounce.bytes = send.message.bytes;
  bounce.done = completion_of<&Bounce::discard>(bounce);
  send.peer->outlet->finish_on_retirement(bounce);
}

/// The cache's books are kept after the doorbell, while the message is on its way.
void send_through_cache(Engine& engine, Send& send) {
  if (engine.pins().try_to_lend(send.loan, send.done, send.message.data, send.message.bytes)) {
    send_in_place(engine, send);
  } else {
    send_copy(engine, send);
    engine.pins().note_copy(send.message.data, send.message.bytes);
  }
}

template <void (*Act)(Engine&, Send&)>
bool when_there_is_room(Engine& engine, Operation& operation) {
  auto& send = static_cast<Send&>(operation);
  if (!send.peer->outlet->has_room(descriptors)) {
    return false;
  }
  Act(engine, send);
  return true;
}

}  // namespace

constinit const Protocol eager_protocol{"eager, in place", when_there_is_room<send_in_place>};
constinit const Protocol copied_eager_protocol{"eager, copied", when_there_is_room<send_copy>};
constinit const Protocol cached_eager_protocol{"eager, copied until the buffer is used often",
                                               when_there_is_room<send_through_cache>};

void receive_eager_start(Engine& engine, const dma::Packet& packet) {
  const Handler& handler = engine.handler_for(packet);
  const Envelope envelope = envelope_of(packet, extra_in<hal::WireWord>(packet).get());
  EagerReceive& receive = handler.on_eager(handler.context, envelope);
  receive.bytes = envelope.bytes;
  receive.way = packet[wire::way];
  receive.next = std::exchange(engine.peer(envelope.source).arriving, &receive);
}

void receive_eager_data(Engine& engine, const dma::Packet& packet) {
  // A line broadcast may pass by while a direct message from the same rank is arriving.
  EagerReceive** link = &engine.peer(Rank{packet[wire::source]}).arriving;
  while ((*link)->way != packet[wire::way])
    [[unlikely]] { link = &(*link)->next; }
  const EagerReceive& receive = **link;
  const std::uint32_t offset = std::min(packet[wire::offset], receive.capacity);
  const std::uint32_t end = packet[wire::offset] + packet[hal::header::bytes];
  hal::copy(receive.buffer + offset, packet.payload.data(),
            std::min(end, receive.capacity) - offset);
  if (end == receive.bytes) {
    *link = receive.next;
    receive.done();
  }
}

}  // namespace toroid::msg
