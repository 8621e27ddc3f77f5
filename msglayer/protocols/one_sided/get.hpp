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

  /// The reply takes the deterministic route, and so follows those of earlier such gets.
  bool in_order;

  dma::Location landing;  ///< Set by the protocol.
  Loan loan;              ///< For the caller's use.

  void aim(Peer& at, const dma::Location& source, void* buffer, std::uint32_t length,
           bool ordered) {
    peer = &at;
    from = source;
    into = buffer;
    bytes = length;
    cookie = 0;
    in_order = ordered;
  }
};

/// The caller aims it and sets `done`. Both memories must be registered.
void start_get(Engine& engine, Get& get);

}  // namespace toroid::msg
