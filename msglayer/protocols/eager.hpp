// The eager protocols: an envelope, and straight behind it the data, which the receiver copies out
// of its FIFO. The budget is two descriptors and one doorbell. They differ in what the DMA reads.
#pragma once

#include "protocols/send.hpp"

namespace toroid::msg {

void receive_eager_start(Engine& engine, const dma::Packet& packet);
void receive_eager_data(Engine& engine, const dma::Packet& packet);

}  // namespace toroid::msg
