// How a rank uses its DMA group. Every rank does alike, so each knows where to send without asking.
#pragma once

#include "dma/descriptor.hpp"

namespace toroid::msg::layout {

/// A way is a first hop, or staying on the node. Each has a FIFO and a lane to itself, so a busy
/// link holds up no other, and everything for one peer stays in order.
inline constexpr unsigned on_node = hal::size::ports;
inline constexpr unsigned ways = on_node + 1;

/// What a rank sends goes on the priority channel, in order. What its DMA engine sends in reply to
/// remote gets goes on the other channels, where nothing waits on a request.
[[nodiscard]] constexpr dma::InjectionFifoId outlet_fifo(unsigned core, unsigned way) {
  return dma::injection_fifo(core, way);
}
[[nodiscard]] constexpr dma::InjectionFifoId reply_fifo(unsigned core, unsigned way) {
  return dma::injection_fifo(core, ways + way);
}
[[nodiscard]] constexpr dma::InjectionFifoId conveyor_fifo(unsigned core, unsigned way) {
  return dma::injection_fifo(core, 2 * ways + way);
}
[[nodiscard]] constexpr dma::ReceptionFifoId inbox(unsigned core) {
  return dma::reception_fifo(core, 0);
}

/// Reception counters from 0 to 31 count the replies to gets, so one register shows them all.
inline constexpr unsigned get_counters = 32;
[[nodiscard]] constexpr dma::CounterId get_counter(unsigned core, unsigned index) {
  return dma::counter(core, index);
}

/// This counter, of either kind, is open on the whole bus.
[[nodiscard]] constexpr dma::CounterId wide_counter(unsigned core) {
  return dma::counter(core, get_counters);
}

/// The last few are the windows of long collectives.
inline constexpr unsigned conveyor_counters = 3;
[[nodiscard]] constexpr dma::CounterId conveyor_counter(unsigned core, unsigned index) {
  return dma::counter(core, hal::size::counters - conveyor_counters + index);
}

/// The rest, of both kinds, each guard a memory region.
inline constexpr unsigned region_counters =
    hal::size::counters - get_counters - 1 - conveyor_counters;
[[nodiscard]] constexpr dma::CounterId region_counter(unsigned core, unsigned index) {
  return dma::counter(core, get_counters + 1 + index);
}

[[nodiscard]] constexpr dma::Location anywhere(unsigned core, hal::BusAddress address) {
  return {wide_counter(core), 0, static_cast<std::uint64_t>(address)};
}

}  // namespace toroid::msg::layout
