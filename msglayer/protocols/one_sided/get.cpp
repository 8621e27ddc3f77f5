#include "protocols/one_sided/get.hpp"

#include <new>

namespace toroid::msg {
namespace {

bool send_request(Engine& engine, Operation& operation) {
  const auto& get = static_cast<Get&>(operation);
  const Peer& peer = *get.peer;
  Outlet& outlet = *peer.outlet;
  if (!outlet.has_room(1)) {
    return false;
  }
  auto* const request = reinterpret_cast<dma::Descriptor*>(outlet.staging());
  const torus::Route direct{engine.job().place.node};
  const torus::Route home = get.in_order ? direct : direct.adaptive();
  std::uint32_t descriptors = 0;
  new (&request[descriptors++])
      dma::Descriptor{dma::put_header(home, get.landing), get.from, get.bytes};
  if (get.cookie != 0) {
    const torus::Header taken =
        dma::fifo_header({}, layout::inbox(peer.core),
                         wire::typed(wire::Type::offer_taken, hal::high_word(get.cookie)),
                         hal::low_word(get.cookie));
    new (&request[descriptors++]) dma::Descriptor{taken, get.from, 0, dma::Reach::local_copy};
  }
  outlet.push(dma::get_header(peer.route, layout::reply_fifo(peer.core, peer.way_back)), request,
              descriptors * hal::size::descriptor_bytes);
  outlet.ring_doorbell();
  return true;
}

bool take_counter(Engine& engine, Operation& operation) {
  if (!engine.counters().has_free()) {
    return false;
  }
  auto& get = static_cast<Get&>(operation);
  get.landing = engine.counters().expect(get, get.into, get.bytes);
  engine.submit(*get.peer, get, send_request);
  return true;
}

}  // namespace

void start_get(Engine& engine, Get& get) { engine.submit_for_counter(get, take_counter); }

}  // namespace toroid::msg
