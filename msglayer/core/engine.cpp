#include "core/engine.hpp"

#include <bit>

#include "dma/counter.hpp"

namespace toroid::msg {

[[gnu::always_inline]] inline unsigned Engine::make_progress() {
  unsigned events = 0;
  while (inbox_.has_packet()) {
    receive_packet();
    if (++events == most_packets) [[unlikely]] {
      break;
    }
  }
  return work_ == 0 ? events : events + advance_work();
}

unsigned Engine::advance() {
  if (std::exchange(state_.advancing, true)) [[unlikely]] {
    return 0;
  }
  const unsigned events = make_progress();
  state_.advancing = false;
  return events;
}

/// It sleeps with the loop already set up, so that the packet that wakes it is served at once.
void Engine::advance_or_sleep(const hal::Waiting& note) {
  if (std::exchange(state_.advancing, true)) [[unlikely]] {
    hal::wait_for_event(note);
    return;
  }
  if (make_progress() == 0) {
    hal::wait_for_event(note);
    make_progress();
  }
  state_.advancing = false;
}

unsigned Engine::receive_rest_of_message() {
  unsigned events = 0;
  while (inbox_.has_packet()) {
    ++events;
    if (receive_packet() || events == most_packets) {
      break;
    }
  }
  return events;
}

[[gnu::noinline]] unsigned Engine::advance_watched() {
  work_ &= ~watched_work;
  unsigned events = 0;
  for (Operation* next = watched_.take_all(); next != nullptr;) {
    Operation& operation = *std::exchange(next, next->next);
    events += operation.step(*this, operation) ? 1U : 0U;
  }
  return events;
}

unsigned Engine::advance_work() {
  // A rank that waits in a collective has no other work, and should not pay for a look at it.
  return work_ == watched_work ? advance_watched() : advance_all_work();
}

[[gnu::noinline]] unsigned Engine::advance_all_work() {
  // Counters are read first and acted on last, so a get never finishes before an earlier send.
  const std::uint32_t landed = (work_ & counter_work) != 0 ? counters_.landed() : 0;
  unsigned events = advance_outlets();
  events += advance_counters(landed);
  if ((work_ & watched_work) != 0) {
    events += advance_watched();
  }
  return events + call_completions();
}

inline unsigned Engine::advance_outlets() {
  unsigned events = 0;
  for (std::uint32_t rest = work_ & outlet_work; rest != 0; rest &= rest - 1) {
    const auto way = static_cast<unsigned>(std::countr_zero(rest));
    events += outlets_[way].advance(*this);
    if (!outlets_[way].has_work()) {
      work_ &= ~(1U << way);
    }
  }
  return events;
}

inline unsigned Engine::advance_counters(std::uint32_t landed) {
  if (landed == 0) {
    return 0;
  }
  const unsigned events = counters_.retire(*this, landed);
  if (!counters_.has_work()) {
    work_ &= ~counter_work;
  }
  return events;
}

inline unsigned Engine::call_completions() {
  // Those that the completions themselves finish wait for the next call, so this one ends.
  Operation* operation = finished_.take_all();
  work_ &= ~finished_work;
  unsigned events = 0;
  for (; operation != nullptr; ++events) {
    std::exchange(operation, operation->next)->done();
  }
  return events;
}

Engine::Engine(const Receivers& receivers)
    : receivers_{receivers},
      job_{hal::personality()},
      peers_{job_, outlets_.data(), pool_},
      counters_{job_.place.core, job_.tuning},
      pins_{job_.paging, job_.tuning.pin_cache} {
  const unsigned core = job_.place.core;
  const hal::Tuning& tuning = job_.tuning;
  const auto start = static_cast<dma::RingIndex>(tuning.first_index);

  dma::Counter::injection(layout::wide_counter(core)).open_wide();
  dma::Counter::reception(layout::wide_counter(core)).open_wide();
  for (unsigned way = 0; way < layout::ways; ++way) {
    outlets_[way].open(core, way, tuning);
    dma::open_injection_ring(layout::reply_fifo(core, way), dma::ordinary_lane(way),
                             {tuning.remote_get_slots, start});
  }
  inbox_.open(layout::inbox(core), {tuning.reception_slots, start});
}

}  // namespace toroid::msg
