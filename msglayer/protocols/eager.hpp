// The eager protocol: an envelope, and straight behind it the data, which the DMA engine reads in
// place and the receiver copies out of its FIFO. Its budget is two descriptors and one doorbell.
#pragma once

#include "protocols/send.hpp"

namespace toroid::msg {

void receive_eager_start(Engine& engine, const dma::Packet& packet);
void receive_eager_data(Engine& engine, const dma::Packet& packet);

}  // namespace toroid::msg
