#include "protocols/eager.hpp"

#include <algorithm>

namespace toroid::msg {
namespace {

bool start(Engine& engine, Operation& operation) {
  const auto& send = static_cast<Send&>(operation);
  const Message& message = send.message;
  Outlet& outlet = *send.peer->outlet;
  if (!outlet.has_room(2)) {
    return false;
  }
  const hal::WireWord bytes = message.bytes;
  push_envelope(engine, *send.peer, wire::Type::eager_start, message, &bytes, sizeof bytes);
  outlet.push({engine.header_to(*send.peer, wire::Type::eager_data, 0),
               engine.source_at(message.data), message.bytes});
  outlet.ring_doorbell();
  outlet.finish_on_retirement(operation);
  return true;
}

}  // namespace

constinit const Protocol eager_protocol{"eager", start};

void receive_eager_start(Engine& engine, const dma::Packet& packet) {
  const Handler& handler = engine.handler_for(packet);
  const Envelope envelope = envelope_of(packet, extra_in<hal::WireWord>(packet).get());
  EagerReceive& receive = handler.on_eager(handler.context, envelope);
  receive.bytes = envelope.bytes;
  engine.peer(envelope.source).arriving = &receive;
}

void receive_eager_data(Engine& engine, const dma::Packet& packet) {
  const EagerReceive& receive = *engine.peer(Rank{packet[wire::source]}).arriving;
  const std::uint32_t offset = packet[wire::offset];
  const std::uint32_t end = offset + packet[hal::header::bytes];
  if (offset < receive.capacity) {
    hal::copy(receive.buffer + offset, packet.payload.data(),
              std::min(end, receive.capacity) - offset);
  }
  if (end == receive.bytes) {
    receive.done();
  }
}

}  // namespace toroid::msg
