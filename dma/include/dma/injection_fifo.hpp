// Driver for an injection FIFO that software fills.
#pragma once

#include "dma/descriptor.hpp"
#include "dma/ring.hpp"

namespace toroid::dma {

/// A router injection queue. Packets keep their order only within one lane.
enum class Lane : std::uint8_t {};

[[nodiscard]] constexpr Lane ordinary_lane(unsigned index) { return static_cast<Lane>(index); }
[[nodiscard]] constexpr Lane priority_lane(unsigned index) {
  return static_cast<Lane>(hal::size::lanes / 2 + index);
}

/// Opens a FIFO that other nodes fill with remote gets, and returns its ring.
inline void* open_injection_ring(InjectionFifoId id, Lane lane, const RingShape& shape) {
  return open_ring(hal::block::injection_fifo, static_cast<unsigned>(id), shape, sizeof(Descriptor),
                   static_cast<unsigned>(lane));
}

class InjectionFifo {
 public:
  void open(InjectionFifoId id, Lane lane, const RingShape& shape) {
    const auto unit = static_cast<unsigned>(id);
    ring_ = static_cast<Descriptor*>(open_injection_ring(id, lane, shape));
    head_register_ = hal::register_at(hal::block::injection_fifo, unit, hal::fifo_register::head);
    doorbell_ = hal::register_at(hal::block::injection_fifo, unit, hal::fifo_register::tail);
    slots_ = shape.slots;
    head_ = shape.start;
    tail_ = shape.start;
  }

  /// Free slots, as of the last `refresh()`. It touches no register.
  [[nodiscard]] std::uint32_t room() const { return slots_ - distance(head_, tail_); }

  /// Asks the hardware how far it has got.
  void refresh() {
    head_ = static_cast<RingIndex>(hal::read(head_register_));
    hal::read_barrier();
  }

  /// The slot that the next `push` will fill.
  [[nodiscard]] std::uint32_t next_slot() const { return tail_ & (slots_ - 1); }

  /// There must be room. The hardware sees nothing until `ring_doorbell()`.
  void push(const Descriptor& descriptor) {
    ring_[next_slot()] = descriptor;
    ++tail_;
  }

  void ring_doorbell() const {
    hal::write_barrier();
    hal::write(doorbell_, tail_);
  }

  /// Stands for every descriptor pushed so far.
  [[nodiscard]] RingIndex mark() const { return tail_; }

  /// Whether their payloads had all been read at the last `refresh()`.
  [[nodiscard]] bool has_retired(RingIndex mark) const {
    return distance(mark, tail_) >= distance(head_, tail_);
  }

 private:
  Descriptor* ring_ = nullptr;
  hal::RegisterAddress head_register_{};
  hal::RegisterAddress doorbell_{};
  std::uint32_t slots_ = 0;
  RingIndex head_ = 0;
  RingIndex tail_ = 0;
};

}  // namespace toroid::dma
