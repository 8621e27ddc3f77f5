#include "core/get_counters.hpp"

#include <bit>

#include "core/engine.hpp"
#include "dma/counter.hpp"

namespace toroid::msg {

GetCounters::GetCounters(unsigned core, const hal::Tuning& tuning)
    : core_{core},
      free_{UINT32_MAX >> (layout::get_counters - tuning.counters)},
      next_key_{static_cast<std::uint16_t>(tuning.first_index)} {
  for (unsigned index = 0; index < tuning.counters; ++index) {
    dma::Counter::reception(layout::get_counter(core, index)).prepare();
  }
}

dma::Location GetCounters::expect(Operation& operation, void* buffer, std::uint32_t bytes) {
  const auto index = static_cast<unsigned>(std::countr_zero(free_));
  const dma::Location location{layout::get_counter(core_, index), next_key_++, 0};
  free_ &= ~(1U << index);
  busy_ |= 1U << index;
  users_[index] = &operation;
  dma::Counter::reception(location.counter)
      .open(hal::bus_address(buffer), bytes, location.key, bytes);
  return location;
}

unsigned GetCounters::advance(Engine& engine) {
  const std::uint32_t landed =
      busy_ & dma::Counter::reception(layout::get_counter(core_, 0)).zeroes();
  if (landed == 0) {
    return 0;
  }
  for (std::uint32_t rest = landed; rest != 0; rest &= rest - 1) {
    const auto index = static_cast<unsigned>(std::countr_zero(rest));
    dma::Counter::reception(layout::get_counter(core_, index)).close();
    engine.finish(*users_[index]);
  }
  busy_ &= ~landed;
  free_ |= landed;
  return 1 + backlog_.resume(engine);
}

}  // namespace toroid::msg
