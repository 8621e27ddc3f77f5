#include "collectives/bulk/conveyor.hpp"

#include "dma/counter.hpp"

namespace toroid::msg {
namespace {

dma::CounterId counter_of(unsigned core, Conveyor::Window window) {
  return layout::conveyor_counter(core, static_cast<unsigned>(window));
}

}  // namespace

Conveyor::Conveyor(const Job& job) : job_{job} {
  for (unsigned way = 0; way < layout::ways; ++way) {
    fifos_[way].open(layout::conveyor_fifo(job.place.core, way), dma::ordinary_lane(way),
                     {slots, static_cast<dma::RingIndex>(job.tuning.first_index)});
  }
  for (const Window window : {Window::data, Window::scratch, Window::bell}) {
    dma::Counter::reception(counter_of(job.place.core, window)).prepare();
  }
  open(Window::bell, this, 0, 0);
}

Conveyor* Conveyor::take(Team& team) {
  Conveyor*& conveyor = team.commons().conveyor;
  if (conveyor == nullptr) {
    conveyor = new (hal::allocate(sizeof(Conveyor))) Conveyor{team.engine().job()};
  }
  return std::exchange(conveyor->taken_, true) ? nullptr : conveyor;
}

void Conveyor::give_back() {
  for (const Window window : {Window::data, Window::scratch}) {
    dma::Counter::reception(counter_of(job_.place.core, window)).close();
  }
  for (const Exposed& buffer : std::span{exposed_}.first(std::exchange(exposed_count_, 0))) {
    hal::unpin(buffer.memory, buffer.bytes);
  }
  taken_ = false;
}

void Conveyor::open(Window window, void* memory, std::size_t bytes, std::uint32_t expected) const {
  dma::Counter::reception(counter_of(job_.place.core, window))
      .open(hal::bus_address(memory), static_cast<std::uint32_t>(bytes), 0, expected);
}

bool Conveyor::has_all_expected(Window window) const {
  return dma::Counter::reception(counter_of(job_.place.core, window)).value() == 0;
}

void Conveyor::expose(const void* memory, std::size_t bytes) {
  if (job_.paging.paged) {
    hal::pin(memory, bytes);
    exposed_[exposed_count_++] = {memory, bytes};
  }
}

bool Conveyor::has_room(unsigned way, std::uint32_t puts) { return fifos_[way].has_room(puts); }

void Conveyor::put(const Link& link, Window window, std::size_t offset, const void* from,
                   std::size_t bytes) {
  fifos_[link.way].push({dma::put_header(link.route, {counter_of(link.core, window), 0, offset}),
                         layout::anywhere(job_.place.core, hal::bus_address(from)),
                         static_cast<std::uint32_t>(bytes)});
}

void Conveyor::notify(const Link& link, unsigned word, std::uint32_t value) {
  std::uint32_t& notice = notices_[link.way][fifos_[link.way].next_slot()];
  notice = value;
  put(link, Window::scratch, word * sizeof notice, &notice, sizeof notice);
  put(link, Window::bell, 0, &notice, 0);
  ring_doorbell(link.way);
}

bool Conveyor::is_drained() {
  for (unsigned way = 0; way < layout::ways; ++way) {
    if (!has_room(way, slots)) {
      return false;
    }
  }
  return true;
}

}  // namespace toroid::msg
