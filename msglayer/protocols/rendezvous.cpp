#include "protocols/rendezvous.hpp"

#include <algorithm>

namespace toroid::msg {
namespace {

struct WireOffer {
  hal::WireWord bytes;
  hal::WireLong address, cookie;
};

void make_offer(Engine& engine, Send& send) {
  engine.pins().lend(send.loan, send.done, send.message.data, send.message.bytes);
  const auto address = static_cast<std::uint64_t>(hal::bus_address(send.message.data));
  const std::uint64_t cookie{reinterpret_cast<std::uintptr_t>(static_cast<Operation*>(&send))};
  const WireOffer offer{send.message.bytes, address, cookie};
  push_envelope(*send.peer, wire::Type::offer, send.message, &offer, sizeof offer);
  send.peer->outlet->ring_doorbell();
}

}  // namespace

constinit const Protocol rendezvous_protocol{"rendezvous", when_there_is_room<1, make_offer>};

bool receive_offer(Engine& engine, const dma::Packet& packet) {
  const auto& sent = extra_in<WireOffer>(packet);
  const Envelope envelope = envelope_of(packet, sent.bytes.get());
  const Offer offer{envelope.source, envelope.bytes, hal::BusAddress{sent.address.get()},
                    sent.cookie.get()};
  const Handler& handler = engine.handler_for(packet);
  handler.on_offer(handler.context, envelope, offer);
  return false;
}

void accept(Engine& engine, Get& get, const Offer& offer, void* buffer, std::uint32_t capacity,
            Completion done) {
  Peer& peer = engine.peer(offer.source);
  get.aim(peer, layout::anywhere(peer.core, offer.address), buffer, std::min(offer.bytes, capacity),
          false);
  get.cookie = offer.cookie;
  get.done = done;
  engine.pins().lend(get.loan, get.done, buffer, get.bytes);
  start_get(engine, get);
}

bool receive_offer_taken(Engine& engine, const dma::Packet& packet) {
  const std::uint64_t cookie = hal::joined(packet[wire::cookie_high], packet[wire::cookie_low]);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the cookie is this rank's own pointer, come home.
  engine.finish(*reinterpret_cast<Operation*>(static_cast<std::uintptr_t>(cookie)));
  return false;
}

}  // namespace toroid::msg
