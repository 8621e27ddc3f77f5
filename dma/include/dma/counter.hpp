// Driver for a byte counter and the window of memory that it guards.
#pragma once

#include "dma/descriptor.hpp"

namespace toroid::dma {

class Counter {
 public:
  [[nodiscard]] static constexpr Counter injection(CounterId id) {
    return {hal::block::injection_counter, id};
  }
  [[nodiscard]] static constexpr Counter reception(CounterId id) {
    return {hal::block::reception_counter, id};
  }

  /// Once, before the first `open`. It leaves out of `open` a register that seldom changes.
  void prepare() const { set(hal::counter_register::bound_high, 0); }

  /// Lets transfers that hold `key` reach `bytes` from `base`. The counter starts at `expected`.
  void open(hal::BusAddress base, std::uint32_t bytes, std::uint16_t key,
            std::uint32_t expected) const {
    const auto address = static_cast<std::uint64_t>(base);
    hal::write_barrier();
    set(hal::counter_register::base_low, hal::low_word(address));
    set(hal::counter_register::base_high,
        hal::counter_base::key.pack(key) | hal::high_word(address));
    set(hal::counter_register::bound_low, bytes);
    set(hal::counter_register::value, expected);
  }

  /// Opens it on the whole bus with key 0, so that an offset is a bus address.
  void open_wide() const {
    set(hal::counter_register::bound_high, hal::counter_base::high.limit());
    open(hal::BusAddress{0}, UINT32_MAX, 0, UINT32_MAX);
  }

  void close() const { set(hal::counter_register::close, 0); }

  [[nodiscard]] std::uint32_t value() const { return get(hal::counter_register::value); }

  /// Bit n says that counter n of the aligned 32 round this one has reached 0.
  [[nodiscard]] std::uint32_t zeroes() const { return get(hal::counter_register::zeroes); }

 private:
  constexpr Counter(std::uint32_t block, CounterId id)
      : block_{block}, unit_{static_cast<unsigned>(id)} {}

  void set(std::uint32_t number, std::uint32_t value) const {
    hal::write(hal::register_at(block_, unit_, number), value);
  }

  [[nodiscard]] std::uint32_t get(std::uint32_t number) const {
    const std::uint32_t value = hal::read(hal::register_at(block_, unit_, number));
    hal::read_barrier();
    return value;
  }

  std::uint32_t block_;
  unsigned unit_;
};

}  // namespace toroid::dma
