// What hal/hal.hpp promises, for any back end.
#pragma once

#include "core/resources/layout.hpp"
#include "dma/injection_fifo.hpp"
#include "hal/bytes.hpp"
#include "stack.hpp"
#include "support/on_rank.hpp"

namespace toroid::test::contract {

inline unsigned own_group() { return msg::Stack::current()->engine.job().place.core; }

inline hal::RegisterAddress spare_counter() {
  const auto last = static_cast<unsigned>(dma::counter(own_group(), hal::size::counters - 1));
  return hal::register_at(hal::block::reception_counter, last, hal::counter_register::value);
}

inline void registers() {
  for (const std::uint32_t value : {0U, 1U, 0x89abcdefU, UINT32_MAX}) {
    hal::write(spare_counter(), ~value);
    hal::write(spare_counter(), value);
    RANK_CHECK(hal::read(spare_counter()) == value);
  }
}

inline void costs() {
  constexpr std::uint64_t accesses = 100;
  std::uint64_t start = hal::cycles();
  for (std::uint64_t count = 0; count < accesses; ++count) {
    hal::write(spare_counter(), hal::read(spare_counter()));
  }
  RANK_CHECK(hal::cycles() - start >= 2 * accesses * hal::cycles_per_tick);

  const auto bytes = make_bytes(16000);
  start = hal::cycles();
  hal::copy(&bytes[0], &bytes[8000], 8000);
  RANK_CHECK(hal::cycles() - start >= 4000);
}

inline void memory() {
  for (const std::size_t bytes : {1U, 33U, 100000U}) {
    const auto block = make_bytes(bytes);
    RANK_CHECK(is_blank(block));
    RANK_CHECK(static_cast<std::uint64_t>(hal::bus_address(block.data())) %
                   hal::allocation_alignment ==
               0);
    RANK_CHECK(static_cast<std::uint64_t>(hal::bus_address(block.data())) >> 48 == 0);
    fill(block, 1);
    hal::release(block.data(), bytes);
  }
}

inline void byte_order() {
  const hal::WireWord word = 0x01020304;
  RANK_CHECK(*reinterpret_cast<const std::uint8_t*>(&word) == 1);
  RANK_CHECK(word.get() == 0x01020304);
}

/// Has the DMA engine copy one word within the rank, by a FIFO that the message layer leaves free.
class WordCopier {
 public:
  WordCopier() {
    fifo_.open(dma::injection_fifo(own_group(), hal::size::injection_fifos - 1),
               dma::ordinary_lane(0), {2});
  }

  void start(std::uint32_t value) {
    const auto place = [](const std::uint32_t& word) {
      return msg::layout::anywhere(own_group(), hal::bus_address(&word));
    };
    words_[0] = value;
    fifo_.push({dma::put_header({}, place(words_[1])), place(words_[0]), sizeof value,
                dma::Reach::local_copy});
    fifo_.ring_doorbell();
  }

  [[nodiscard]] std::uint32_t copy() const { return hal::poll(words_[1]); }

 private:
  dma::InjectionFifo fifo_;
  std::span<std::uint32_t> words_ = make_array<std::uint32_t>(2);
};

inline void events() {
  WordCopier copier;
  copier.start(0x600d);
  RANK_CHECK(copier.copy() == 0);
  hal::wait_for_event({"the HAL's contract"});
  while (copier.copy() != 0x600d) {
    hal::polled_in_vain({"the HAL's contract"});
  }
}

inline void set_group_register(std::uint32_t number, std::uint32_t value) {
  hal::write(hal::register_at(hal::block::group, own_group(), number), value);
}

inline void interrupts() {
  static unsigned taken = 0;
  const auto count = [] { return __atomic_load_n(&taken, __ATOMIC_ACQUIRE); };
  WordCopier copier;
  compute_for_ticks(100);
  set_group_register(hal::group_register::event_pending, 0);
  set_group_register(hal::group_register::interrupt_enable, 1);
  hal::set_interrupt_handler([] {
    RANK_CHECK(hal::mask_interrupts());
    set_group_register(hal::group_register::event_pending, 0);
    ++taken;
  });

  // One that is masked waits, however the masks nest.
  {
    const hal::InterruptMask outer;
    { const hal::InterruptMask inner; }
    copier.start(1);
    compute_for_ticks(100);
    hal::take_interrupts();
    RANK_CHECK(count() == 0);
  }
  hal::take_interrupts();
  RANK_CHECK(count() == 1);

  // One that is not comes between two of the program's instructions, and leaves its registers be.
  copier.start(2);
  double sum = 0.5;
  unsigned turns = 0;
  for (; count() == 1; ++turns) {
    sum += 2;
  }
  RANK_CHECK(sum == 2.0 * turns + 0.5);

  set_group_register(hal::group_register::interrupt_enable, 0);
  hal::set_interrupt_handler(nullptr);
}

inline void whole() {
  for (const auto part : {registers, costs, memory, byte_order, events, interrupts}) {
    part();
  }
}

}  // namespace toroid::test::contract
