#include "protocols/short.hpp"

namespace toroid::msg {
namespace {

bool start(Engine& engine, Operation& operation) {
  const auto& send = static_cast<Send&>(operation);
  if (!send.peer->outlet->has_room(1)) {
    return false;
  }
  post_short(engine, *send.peer, send.message);
  engine.finish_in_turn(*send.peer, operation);
  return true;
}

}  // namespace

constinit const Protocol short_protocol{"short", start};

}  // namespace toroid::msg
