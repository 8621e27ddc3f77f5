// Remote get: the other node's DMA engine sends the data, and its cores do nothing. The budget is
// one counter, one descriptor and one packet of request.
#pragma once

#include "core/engine.hpp"

namespace toroid::msg {

struct Get : Operation {
  Peer* peer;
  dma::Location from;
  void* into;
  std::uint32_t bytes;
  /// If not 0, the other rank gets an `offer_taken` with this once its memory has been read.
  std::uint64_t cookie;

  dma::Location landing;  ///< Set by the protocol.
};

/// The caller fills in the members above, and `done`.
void start_get(Engine& engine, Get& get);

}  // namespace toroid::msg
