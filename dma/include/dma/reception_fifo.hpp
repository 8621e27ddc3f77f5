// Driver for a reception FIFO. It watches the ring and not the tail register: a load from memory
// is far quicker than a device access.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "dma/descriptor.hpp"
#include "dma/ring.hpp"

namespace toroid::dma {

struct alignas(hal::size::beat_bytes.value) Packet {
  std::array<hal::WireWord, hal::header::record.words> header;
  std::array<std::byte, hal::size::payload_bytes> payload;

  [[nodiscard]] std::uint32_t operator[](const hal::Field& field) const {
    return field.unpack(header[field.word].get());
  }
};

static_assert(sizeof(Packet) == hal::size::packet_bytes);
static_assert(hal::kind::fifo != 0, "a slot is empty while the word that holds its kind is 0");

class ReceptionFifo {
 public:
  void open(ReceptionFifoId id, const RingShape& shape) {
    const auto unit = static_cast<unsigned>(id);
    ring_ =
        static_cast<Packet*>(open_ring(hal::block::reception_fifo, unit, shape, sizeof(Packet), 0));
    head_register_ = hal::register_at(hal::block::reception_fifo, unit, hal::fifo_register::head);
    slot_mask_ = shape.slots - 1;
    batch_mask_ = std::max<std::uint32_t>(shape.slots / 4, 1) - 1;
    head_ = shape.start;
    oldest_ = &ring_[head_ & slot_mask_];
  }

  [[nodiscard]] bool has_packet() const {
    return hal::poll(oldest_->header[hal::header::kind.word].stored()) != 0;
  }

  /// Valid from when `has_packet()` is true until `pop()`.
  [[nodiscard]] const Packet& front() const {
    hal::read_barrier();
    return *oldest_;
  }

  /// Slots go back to the hardware a quarter of the ring at a time.
  void pop() {
    oldest_->header[hal::header::kind.word] = 0;
    ++head_;
    oldest_ = &ring_[head_ & slot_mask_];
    if ((head_ & batch_mask_) == 0) {
      hal::write_barrier();
      hal::write(head_register_, head_);
    }
  }

 private:
  Packet* oldest_ = nullptr;
  Packet* ring_ = nullptr;
  hal::RegisterAddress head_register_{};
  std::uint32_t slot_mask_ = 0;
  std::uint32_t batch_mask_ = 0;
  RingIndex head_ = 0;
};

}  // namespace toroid::dma
