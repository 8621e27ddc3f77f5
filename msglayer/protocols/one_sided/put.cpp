#include "protocols/one_sided/put.hpp"

namespace toroid::msg {
namespace {

bool post(Engine& /*engine*/, Operation& operation) {
  const auto& put = static_cast<Put&>(operation);
  Outlet& outlet = *put.peer->outlet;
  if (!outlet.has_room(1)) {
    return false;
  }
  outlet.push(dma::put_header(put.peer->route, put.to), put.from, put.bytes);
  outlet.ring_doorbell();
  outlet.finish_on_retirement(operation);
  return true;
}

}  // namespace

void start_put(Engine& engine, Put& put) { engine.submit(*put.peer, put, post); }

}  // namespace toroid::msg
