#include "core/engine.hpp"

#include <bit>

#include "dma/counter.hpp"
#include "protocols/eager.hpp"
#include "protocols/rendezvous.hpp"
#include "protocols/short.hpp"

namespace toroid::msg {

unsigned Engine::advance() {
  // A steady stream of packets must not keep a non-blocking call from returning.
  constexpr unsigned most_packets = 32;

  if (advancing_) [[unlikely]] {
    return 0;
  }
  advancing_ = true;
  unsigned events = 0;
  for (; events < most_packets && inbox_.has_packet(); ++events) {
    receive(inbox_.front());
    inbox_.pop();
  }
  if (work_ != 0) {
    // Counters are read first and acted on last, so a get never finishes before an earlier send.
    const std::uint32_t landed = (work_ & counter_work) != 0 ? counters_.landed() : 0;
    events += advance_outlets();
    events += advance_counters(landed);
    events += call_completions();
  }
  advancing_ = false;
  return events;
}

inline void Engine::receive(const dma::Packet& packet) {
  const auto type = static_cast<wire::Type>(packet[wire::type]);
  if (type == wire::Type::short_message) [[likely]] {
    receive_short(*this, packet);
  } else if (type == wire::Type::eager_data) {
    receive_eager_data(*this, packet);
  } else if (type == wire::Type::eager_start) {
    receive_eager_start(*this, packet);
  } else if (type == wire::Type::offer) {
    receive_offer(*this, packet);
  } else {
    receive_offer_taken(*this, packet);
  }
}

unsigned Engine::advance_outlets() {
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

unsigned Engine::advance_counters(std::uint32_t landed) {
  if (landed == 0) {
    return 0;
  }
  const unsigned events = counters_.retire(*this, landed);
  if (!counters_.has_work()) {
    work_ &= ~counter_work;
  }
  return events;
}

unsigned Engine::call_completions() {
  // Those that the completions themselves finish wait for the next call, for the same reason.
  Operation* operation = finished_.take_all();
  work_ &= ~finished_work;
  unsigned events = 0;
  for (; operation != nullptr; ++events) {
    std::exchange(operation, operation->next)->done();
  }
  return events;
}

Engine::Engine()
    : job_{hal::personality()},
      peers_{job_, outlets_.data(), pool_},
      counters_{job_.place.core, job_.tuning},
      pins_{job_.paging, job_.tuning.pin_cache} {
  const unsigned core = job_.place.core;
  const hal::Tuning& tuning = job_.tuning;
  const auto start = static_cast<dma::RingIndex>(tuning.first_index);

  dma::Counter::injection(layout::wide_counter(core)).open_wide();
  dma::Counter::reception(layout::wide_counter(core)).open_wide();
  for (unsigned way = 0; way < layout::ways; ++way) {
    outlets_[way].open(core, way, {tuning.injection_slots, start});
    dma::open_injection_ring(layout::reply_fifo(core, way), dma::ordinary_lane(way),
                             {tuning.remote_get_slots, start});
  }
  inbox_.open(layout::inbox(core), {tuning.reception_slots, start});
}

}  // namespace toroid::msg
