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
    begin_batch();
  }

  [[nodiscard, gnu::always_inline]] bool has_packet() const {
    return hal::poll(oldest_->header[hal::header::kind.word].stored()) != 0;
  }

  /// Looks up to that many times.
  template <unsigned Looks>
  [[nodiscard, gnu::always_inline]] bool has_packet_within() const {
    if constexpr (Looks == 0) {
      return false;
    } else {
      return has_packet() || has_packet_within<Looks - 1>();
    }
  }

  /// Valid from when `has_packet()` is true until `pop()`.
  [[nodiscard]] const Packet& front() const {
    const Packet& packet = *oldest_;
    hal::read_barrier();
    return packet;
  }

  /// Slots go back to the hardware a quarter of the ring at a time.
  void pop() {
    Packet* const slot = oldest_;
    slot->header[hal::header::kind.word] = 0;
    oldest_ = slot + 1;
    if (slot == last_of_batch_) [[unlikely]] {
      hal::write_barrier();
      hal::write(head_register_, head_);
      begin_batch();
    }
  }

 private:
  void begin_batch() {
    oldest_ = &ring_[head_ & slot_mask_];
    last_of_batch_ = &ring_[(head_ | batch_mask_) & slot_mask_];
    head_ = static_cast<RingIndex>((head_ | batch_mask_) + 1);
  }

  Packet* oldest_ = nullptr;
  Packet* last_of_batch_ = nullptr;
  Packet* ring_ = nullptr;
  hal::RegisterAddress head_register_{};
  std::uint32_t slot_mask_ = 0;
  std::uint32_t batch_mask_ = 0;
  RingIndex head_ = 0;  // once this batch has been popped
};

}  // namespace toroid::dma
