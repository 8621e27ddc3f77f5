#include "collectives/bulk/conveyor.hpp"

#include <algorithm>

#include "collectives/schedules/on_tree.hpp"
#include "collectives/schedules/trees.hpp"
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

bool Conveyor::has_room(unsigned way, std::uint32_t puts) {
  dma::InjectionFifo& fifo = fifos_[way];
  if (fifo.room() < puts) {
    fifo.refresh();
  }
  return fifo.room() >= puts;
}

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

bool Conveyed::next_round(Executor& round) {
  if (stage_ == Stage::start) {
    stage_ = Stage::convey;
    conveyor_ = votes_.refused == 0 ? Conveyor::take(round.team()) : nullptr;
    if (conveyor_ != nullptr) {
      open_windows(round);
    }
    votes_.refused = conveyor_ == nullptr ? 1 : 0;
    const Reduction greatest{combiner_for(Operator::max, Element::uint32),
                             sizeof votes_ / sizeof votes_.bytes,
                             sizeof votes_,
                             &votes_,
                             &votes_,
                             Operator::max,
                             Element::uint32};
    if (round.team().port) {
      push_tree_reduction(round, greatest, &votes_);
    } else {
      round.push_new<DoublingAllreduce>(round, greatest);
    }
    return true;
  }
  const bool agreed = votes_.refused == 0 && votes_.bytes == ~votes_.inverted_bytes;
  if (agreed && next_conveyed_round(round)) {
    return true;
  }
  if (conveyor_ != nullptr) {
    std::exchange(conveyor_, nullptr)->give_back();
  }
  if (agreed || std::exchange(stage_, Stage::substitute) == Stage::substitute) {
    return false;
  }
  push_substitute(round);
  return true;
}

}  // namespace toroid::msg
