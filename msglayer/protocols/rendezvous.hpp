// The rendezvous protocol: the sender offers, and the receiver fetches with a remote get when it
// has a buffer. No core copies. The same get tells the sender that it is done, so the receiver
// sends no acknowledgement.
#pragma once

#include "protocols/one_sided/get.hpp"
#include "protocols/send.hpp"

namespace toroid::msg {

/// Fetches as much as fits. Every offer must be accepted, or its sender waits for ever.
void accept(Engine& engine, Get& get, const Offer& offer, void* buffer, std::uint32_t capacity,
            Completion done);

bool receive_offer(Engine& engine, const dma::Packet& packet);
bool receive_offer_taken(Engine& engine, const dma::Packet& packet);

}  // namespace toroid::msg
