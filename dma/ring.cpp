#include "dma/ring.hpp"

#include <bit>

#include "hal/bytes.hpp"

namespace toroid::dma {

void* open_ring(std::uint32_t block, unsigned unit, const RingShape& shape,
                std::uint32_t slot_bytes, unsigned lane) {
  void* const memory = hal::allocate(std::size_t{shape.slots} * slot_bytes);
  const auto base = static_cast<std::uint64_t>(hal::bus_address(memory));
  const auto log2_slots = static_cast<std::uint32_t>(std::countr_zero(shape.slots));

  hal::write_barrier();
  hal::write(hal::register_at(block, unit, hal::fifo_register::base_low), hal::low_word(base));
  hal::write(hal::register_at(block, unit, hal::fifo_register::base_high), hal::high_word(base));
  hal::write(hal::register_at(block, unit, hal::fifo_register::control),
             hal::fifo_control::start.pack(shape.start) | hal::fifo_control::lane.pack(lane) |
                 hal::fifo_control::log2_slots.pack(log2_slots) |
                 hal::fifo_control::enable.pack(1));
  return memory;
}

}  // namespace toroid::dma
