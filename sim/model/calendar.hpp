// Who acts at which tick. Nearly every appointment is a few ticks away, and costs a push onto a
// short list; the rest wait in a heap.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <queue>
#include <utility>
#include <vector>

#include "model/tick.hpp"

namespace toroid::sim {

class Calendar {
 public:
  /// `when` must be a tick that has not been served yet.
  void book(Tick when, std::uint32_t who) {
    if (when - served_ < span) {
      const std::uint64_t page = count_of(when) % span;
      soon_[page].push_back(who);
      pages_in_use_ |= std::uint64_t{1} << page;
    } else {
      later_.emplace(when, who);
    }
  }

  [[nodiscard]] Tick next() const {
    const Tick later = later_.empty() ? Tick::never : later_.top().first;
    if (pages_in_use_ == 0) {
      return later;
    }
    const std::uint64_t from_now =
        std::rotr(pages_in_use_, static_cast<int>(count_of(served_) % span));
    return std::min(later, served_ + static_cast<std::uint64_t>(std::countr_zero(from_now)));
  }

  /// Calls `act` with the appointments at `now`, in the order of their numbers, so that the order
  /// owes nothing to which other ticks were served. `now` must not be past `next()`.
  template <typename Act>
  void serve(Tick now, Act act) {
    served_ = now;
    const std::uint64_t page = count_of(now) % span;
    std::vector<std::uint32_t>& due = soon_[page];
    for (; !later_.empty() && later_.top().first == now; later_.pop()) {
      due.push_back(later_.top().second);
    }
    if (due.size() > 1) {
      std::ranges::sort(due);
    }
    act(due);
    due.clear();
    pages_in_use_ &= ~(std::uint64_t{1} << page);
  }

 private:
  static constexpr std::uint64_t span = 64;
  using Appointment = std::pair<Tick, std::uint32_t>;

  Tick served_{};
  std::uint64_t pages_in_use_ = 0;
  std::array<std::vector<std::uint32_t>, span> soon_;
  std::priority_queue<Appointment, std::vector<Appointment>, std::greater<>> later_;
};

}  // namespace toroid::sim
