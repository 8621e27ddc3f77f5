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

void open_short_packet(const Handler& handler, const dma::Packet& packet) {
  handler.on_short(handler.context, envelope_of_short(packet), &extra_in<std::byte>(packet));
}

}  // namespace toroid::msg
