#include "job/core.hpp"

#include <utility>

namespace toroid::sim {

Core::Core(const Seat& seat) : seat_{seat}, console_{seat.personality.rank, seat.crew.printouts} {
  resume_at(Tick{0});
}

void Core::resume_at(Tick when) {
  due_ = when;
  seat_.crew.calendar.book(when, torus::index_of(rank()));
}

void Core::access_register(hal::RegisterAddress address, bool write, std::uint32_t data) {
  seat_.partition.node(seat_.node)
      .request({address, data, write, static_cast<std::uint8_t>(seat_.core)});
  seat_.partition.wake(seat_.node);
}

void Core::register_read(std::uint32_t value, Tick now) {
  last_read_ = value;
  resume_at(now);
}

void Core::access_window(hal::RegisterAddress window, bool write, const hal::Line& line) {
  seat_.partition.node(seat_.node)
      .request({window, 0, write, static_cast<std::uint8_t>(seat_.core), line});
  seat_.partition.wake(seat_.node);
}

void Core::line_read(const hal::Line& line, Tick now) {
  last_line_ = line;
  resume_at(now);
}

void Core::signal_event(Tick now) {
  if (std::exchange(activity_.asleep, false)) {
    resume_at(now);
  } else {
    event_ = true;
  }
}

void Core::doze_until(Tick when) {
  resume_at(when);
  dozing_ = true;
}

void Core::set_interrupt_line(bool raised, Tick now) {
  interrupt_raised_ = raised;
  if (raised && dozing_) {
    resume_at(now);
  }
}

bool Core::take_event_or_sleep(const hal::Waiting& note, Tick now) {
  if (std::exchange(event_, false)) {
    return true;
  }
  note_work(now);
  activity_.waiting = note;
  activity_.asleep = true;
  return false;
}

void Core::halt() {
  activity_.waiting = {"a stopped node"};
  activity_.asleep = true;
}

void Core::note_work(Tick now) {
  activity_.last_worked = now;
  activity_.vain_polls = 0;
}

void Core::note_vain_poll(const hal::Waiting& note, Tick now) {
  activity_.waiting = note;
  activity_.last_polled = now;
  ++activity_.vain_polls;
}

void Core::note_exit(int status, Tick now) {
  note_work(now);
  exit_status_ = status;
  console_.close();
}

void Core::fail(std::string cause, int status) {
  seat_.crew.failures.push_back({rank(), std::move(cause), status});
}

}  // namespace toroid::sim
