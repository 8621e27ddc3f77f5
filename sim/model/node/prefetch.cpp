// Asks the host's cache for what a node is about to touch, since a large machine outgrows it. This
// knows how Verilator lays a model out. Were that to change, the model would only be slower.
#include <Vnode.h>
#include <Vnode__Syms.h>

#include "model/node/node.hpp"
#include "os/host_memory.hpp"

namespace toroid::sim {
namespace {

#pragma GCC diagnostic ignored "-Winvalid-offsetof"

template <std::size_t From, std::size_t To>
[[gnu::always_inline]] inline void prefetch_between(const Pins& root) {
  constexpr std::size_t start = From / cache_line_bytes * cache_line_bytes;
  prefetch_bytes<std::max(To, start) - start>(reinterpret_cast<const char*>(&root) + start);
}

/// A slot need not begin where a line of the cache does.
[[gnu::always_inline]] inline void prefetch_packet(const void* start) {
  prefetch_bytes<hal::size::packet_bytes + cache_line_bytes>(start);
}

}  // namespace

// A module's registers come first, then its memories, and then a pointer that Verilator needs. The
// wide pins of the DMA engine and the tree lie among the router's registers.
void Node::prefetch() const {
  const Vnode__Syms& state = state_;
  const Pins& root = state.TOP;
  prefetch_between<0, offsetof(Pins, register_line_i)>(root);
  prefetch_between<offsetof(Pins, tap_waits_o), offsetof(Pins, tree_beat_i)>(root);
  prefetch_between<offsetof(Pins, tap_events_o) + sizeof root.tap_events_o,
                   offsetof(Pins, node__DOT__router__DOT__replay__DOT__copies_q)>(root);
  __builtin_prefetch(&root.vlSymsp);
  prefetch_bytes<128>(&state.TOP__node__DOT__dma);
  __builtin_prefetch(&state.TOP__node__DOT__dma.vlSymsp);
  prefetch_bytes<192>(&state.TOP__node__DOT__tree);
  __builtin_prefetch(&state.TOP__node__DOT__tree.vlSymsp);
  if (probe_ != nullptr) {
    __builtin_prefetch(probe_);
  }
  if (dma_awake_) {
    prefetch_bytes<832>(&state.TOP__node__DOT__dma);
    prefetch_bytes<256>(&state.TOP__node__DOT__dma.sender__DOT__errands__DOT__entries_q);
  }
  if (ports_in_use_) {
    __builtin_prefetch(reads_.array_one().first);
    __builtin_prefetch(writes_.array_one().first);
  }
}

void Node::prefetch_slot_for(unsigned port, const Beat& header) const {
  const unsigned queue =
      port * hal::size::channels + header_on(header.data())[hal::header::channel];
  const unsigned tail = pins_.node__DOT__router__DOT__tails[queue / 8] >> queue % 8 * 4;
  const unsigned slot = queue * hal::size::slots + tail % hal::size::slots;
  prefetch_packet(&pins_.node__DOT__router__DOT__buffer__DOT__from_links_q[slot * 16]);
}

void Node::prefetch_copies() const {
  for (const unsigned port : SetBits{pins_.link_first_o}) {
    const unsigned serial = header_on(beat_output(port).data())[hal::header::serial];
    prefetch_packet(
        &pins_.node__DOT__router__DOT__replay__DOT__copies_q[(port * 4 + serial % 4) * 32]);
  }
}

}  // namespace toroid::sim
