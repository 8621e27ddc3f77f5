#include "protocols/short.hpp"

namespace toroid::msg {
namespace {

void send_copy(Engine& engine, Send& send) {
  post_short(*send.peer, send.message);
  engine.finish_in_turn(*send.peer, send);
}

void send_in_place(Engine& engine, Send& send) {
  post_short_in_place(*send.peer, send.message);
  engine.finish_on_retirement(*send.peer, send);
}

}  // namespace

constinit const Protocol short_protocol{"short, copied", when_there_is_room<1, send_copy>};
constinit const Protocol short_in_place_protocol{"short, in place",
                                                 when_there_is_room<1, send_in_place>};

}  // namespace toroid::msg
