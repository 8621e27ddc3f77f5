// Direct put: the other node's DMA engine stores the data, and its cores do nothing. The budget is
// one descriptor and one doorbell.
#pragma once

#include "core/engine.hpp"

namespace toroid::msg {

/// It is done when the source has been read. It keeps its place among all else sent to the peer, so
/// a later get, even of nothing, finishes only when the data are in the peer's memory.
struct Put : Operation {
  Peer* peer;
  const void* from;
  dma::Location to;
  std::uint32_t bytes;
};

/// The caller fills in `done` and the members above. Both memories must be registered.
void start_put(Engine& engine, Put& put);

}  // namespace toroid::msg
