// What the test programs that drive the DMA engine themselves share.
#pragma once

#include "dma/counter.hpp"
#include "dma/injection_fifo.hpp"
#include "dma/reception_fifo.hpp"
#include "support/on_rank.hpp"

namespace toroid::test {

inline constexpr unsigned group = 3;
inline constexpr dma::CounterId wide = dma::counter(group, 0);
inline constexpr dma::CounterId window = dma::counter(group, 63);
inline constexpr dma::ReceptionFifoId inbox_id = dma::reception_fifo(group, 7);
inline constexpr dma::InjectionFifoId server_id = dma::injection_fifo(group, 31);
inline constexpr std::uint16_t key = 0xbeef;
inline constexpr dma::Counter sink = dma::Counter::reception(window);
inline constexpr dma::Counter source = dma::Counter::injection(window);

inline torus::Route route_to(int node) {
  const torus::Shape shape{hal::personality().size};
  return torus::Route{shape.coordinates_of(static_cast<torus::NodeId>(node))};
}

inline dma::Location at(const void* memory) {
  return {wide, 0, static_cast<std::uint64_t>(hal::bus_address(memory))};
}

inline void expose(const dma::Counter& counter, std::span<std::uint8_t> memory,
                   std::size_t expected) {
  counter.prepare();
  counter.open(hal::bus_address(memory.data()), static_cast<std::uint32_t>(memory.size()), key,
               static_cast<std::uint32_t>(expected));
}

inline void await_zero(const dma::Counter& counter) {
  await([&] { return counter.zeroes() >> 31 != 0; });
  RANK_CHECK(counter.value() == 0);
}

class Sender {
 public:
  explicit Sender(dma::Lane lane = dma::ordinary_lane(7), unsigned index = 0) {
    dma::Counter::injection(wide).open_wide();
    fifo_.open(dma::injection_fifo(group, index), lane, {64, 65500});
  }

  void post(const dma::Descriptor& descriptor) {
    await([&] { return fifo_.room() > 0 || (fifo_.refresh(), fifo_.room() > 0); });
    fifo_.push(descriptor);
    fifo_.ring_doorbell();
  }

  void put(torus::Route route, std::uint64_t offset, std::span<const std::uint8_t> data,
           dma::Reach reach = dma::Reach::torus) {
    post({dma::put_header(route, {window, key, offset}), at(data.data()),
          static_cast<std::uint32_t>(data.size()), reach});
  }

  bool drained() {
    fifo_.refresh();
    return fifo_.has_retired(fifo_.mark());
  }

 private:
  dma::InjectionFifo fifo_;
};

}  // namespace toroid::test
