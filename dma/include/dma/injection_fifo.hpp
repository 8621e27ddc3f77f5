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
    slot_mask_ = shape.slots - 1;
    tail_ = shape.start;
    note_head(shape.start);
  }

  /// Free slots, as of the last `refresh()`. It touches no register.
  [[nodiscard]] std::uint32_t room() const { return limit_ - tail_; }

  /// Asks the hardware how far it has got.
  void refresh() {
    note_head(hal::read(head_register_));
    hal::read_barrier();
  }

  /// It asks the hardware only if it must.
  [[nodiscard]] bool has_room(std::uint32_t slots) {
    if (room() >= slots) [[likely]] {
      return true;
    }
    refresh();
    return room() >= slots;
  }

  /// The slot that the next `push` will fill.
  [[nodiscard]] std::uint32_t next_slot() const { return tail_ & slot_mask_; }

  /// There must be room. The hardware sees nothing until `ring_doorbell()`.
  void push(const Descriptor& descriptor) { push() = descriptor; }

  /// The same, but the caller fills the slot in.
  [[nodiscard]] Descriptor& push() { return ring_[tail_++ & slot_mask_]; }

  void ring_doorbell() const {
    hal::write_barrier();
    hal::write(doorbell_, tail_);
  }

  /// Stands for every descriptor pushed so far.
  [[nodiscard]] RingIndex mark() const { return static_cast<RingIndex>(tail_); }

  /// Whether their payloads had all been read at the last `refresh()`.
  [[nodiscard]] bool has_retired(RingIndex earlier) const {
    return distance(earlier, mark()) + room() > slot_mask_;
  }

 private:
  void note_head(std::uint32_t head) {
    limit_ = tail_ - distance(static_cast<RingIndex>(head), mark()) + slot_mask_ + 1;
  }

  Descriptor* ring_ = nullptr;
  hal::RegisterAddress head_register_{};
  hal::RegisterAddress doorbell_{};
  std::uint32_t slot_mask_ = 0;
  std::uint32_t tail_ = 0;   // the hardware ignores its upper half
  std::uint32_t limit_ = 0;  // the tail of a full ring
};

}  // namespace toroid::dma
