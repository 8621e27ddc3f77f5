#include "core/resources/get_counters.hpp"

#include <bit>
#include <span>
#include <utility>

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
  users_[user_count_++] = {&operation, index};
  dma::Counter::reception(location.counter)
      .open(hal::bus_address(buffer), bytes, location.key, bytes);
  return location;
}

std::uint32_t GetCounters::landed() const {
  return busy_ & dma::Counter::reception(layout::get_counter(core_, 0)).zeroes();
}

unsigned GetCounters::retire(Engine& engine, std::uint32_t landed) {
  for (const User user : std::span{users_}.first(std::exchange(user_count_, 0))) {
    if ((landed >> user.index & 1) == 0) {
      users_[user_count_++] = user;
    } else {
      dma::Counter::reception(layout::get_counter(core_, user.index)).close();
      engine.finish(*user.operation);
    }
  }
  busy_ &= ~landed;
  free_ |= landed;
  return 1 + backlog_.resume(engine);
}

}  // namespace toroid::msg
