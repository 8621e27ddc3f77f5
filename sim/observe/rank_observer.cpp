#include "observe/rank_observer.hpp"

#include <utility>

namespace toroid::sim {
namespace {

Tick tick_at(std::uint64_t cycle) { return Tick{cycle / hal::cycles_per_tick}; }

std::optional<std::uint32_t> receiver_in(const hal::Waiting& note) {
  const bool known = note.what == hal::Waiting::For::receiver && note.peer >= 0;
  return known ? std::optional{static_cast<std::uint32_t>(note.peer)} : std::nullopt;
}

}  // namespace

RankObserver::RankObserver(const Scope& scope, torus::Rank rank) : scope_{scope}, events_{scope} {
  counters_.rank = rank;
}

Series& RankObserver::series_of(Use use) {
  return use == Use::computing ? counters_.computing
         : use == Use::working ? counters_.working
                               : counters_.waiting;
}

RankObserver::Use RankObserver::present_use() const {
  if (frames_.empty()) {
    return Use::computing;
  }
  return asleep_ || frames_.back().in_vain ? Use::waiting : Use::working;
}

void RankObserver::close_stretch() {
  series_of(stretch_use_).cover(tick_at(stretch_start_), tick_at(accounted_));
  stretch_start_ = accounted_;
}

void RankObserver::spend(std::uint64_t until, Use use) {
  if (until <= accounted_) {
    return;
  }
  if (use != stretch_use_) {
    close_stretch();
    stretch_use_ = use;
  }
  if (use == Use::waiting && awaited_receiver_) {
    counters_.waited_for_receivers[*awaited_receiver_] += tick_at(until) - tick_at(accounted_);
  }
  accounted_ = until;
}

/// The time before an outermost call is left open until now, since a vain poll may claim it.
void RankObserver::catch_up(std::uint64_t cycle, Use before_the_call) {
  if (!frames_.empty()) {
    Frame& frame = frames_.back();
    spend(frame.start, before_the_call);
    const std::uint64_t cycles = std::max(cycle, accounted_) - accounted_;
    const std::uint64_t waiting = present_use() == Use::waiting ? cycles : 0;
    frame.waiting += waiting;
    calls_[frame.call].counters.cycles += cycles;
    calls_[frame.call].counters.waiting_cycles += waiting;
  }
  spend(cycle, present_use());
}

void RankObserver::enter_call(const char* name, std::uint64_t cycle) {
  if (!frames_.empty()) {
    catch_up(cycle);
  }
  auto call = std::ranges::find(calls_, name, &Call::key);
  if (call == calls_.end()) {
    call = calls_.insert(call, {name, name, {}});
  }
  ++call->counters.count;
  frames_.push_back({static_cast<std::size_t>(call - calls_.begin()), cycle});
}

void RankObserver::leave_call(std::uint64_t cycle) {
  catch_up(cycle);
  if (scope_.traces) {
    trace(frames_.back(), std::max(cycle, frames_.back().start));
  }
  last_was_vain_ = frames_.back().in_vain;
  frames_.pop_back();
}

void RankObserver::trace(const Frame& frame, std::uint64_t end) {
  if (tick_at(end) < scope_.span.start || tick_at(frame.start) >= scope_.span.end) {
    return;
  }
  const std::string& name = calls_[frame.call].name;
  const std::uint64_t poll = last_poll_ >= frame.start && !frame.in_vain ? last_poll_ : 0;
  CallEvent* const last = events_.newest();
  if (frame.spins && last != nullptr && last->name == name && !events_.is_full()) {
    last->waiting_cycles += end - std::exchange(last->end_cycle, end);
    ++last->count;
  } else {
    events_.add(
        {counters_.rank, name, frame.start, end, frame.waiting, 1, frames_.size() - 1, poll},
        tick_at(end));
  }
}

void RankObserver::falls_asleep(const hal::Waiting& note, std::uint64_t cycle) {
  // The entry to a call of the firmware's C++ interfaces is not seen, but its note names it.
  sleep_is_a_call_ = frames_.empty();
  if (sleep_is_a_call_) {
    enter_call(note.call != nullptr ? note.call : "waiting", cycle);
  }
  catch_up(cycle);
  asleep_ = true;
  awaited_receiver_ = receiver_in(note);
}

void RankObserver::wakes(std::uint64_t cycle) {
  catch_up(cycle);
  asleep_ = false;
  awaited_receiver_.reset();
  if (std::exchange(sleep_is_a_call_, false)) {
    leave_call(cycle);
  }
}

void RankObserver::polled_in_vain(const hal::Waiting& note, bool spinning, std::uint64_t cycle) {
  if (frames_.empty()) {
    return;
  }
  Frame& frame = frames_.back();
  frame.spins = spinning && last_was_vain_;
  frame.in_vain = true;
  awaited_receiver_ = receiver_in(note);
  catch_up(cycle, frame.spins ? Use::waiting : Use::computing);
}

void RankObserver::note(hal::QueueChange change) {
  using enum hal::QueueChange;
  const bool of_receives = change == receive_posted || change == receive_taken;
  std::uint64_t& length = of_receives ? posted_ : unexpected_;
  std::uint64_t& peak = of_receives ? counters_.peaks.posted : counters_.peaks.unexpected;
  length = change == receive_posted || change == message_kept ? length + 1 : length - 1;
  peak = std::max(peak, length);
}

void RankObserver::exits(std::uint64_t cycle) {
  if (!std::exchange(has_exited_, true)) {
    while (!frames_.empty()) {
      leave_call(cycle);
    }
    catch_up(cycle);
    close_stretch();
  }
}

RankCounters RankObserver::finish(const Periods& periods, Tick end, Timeline& timeline) {
  exits(count_of(end) * hal::cycles_per_tick);
  for (const Call& call : calls_) {
    counters_.calls[call.name] += call.counters;
  }
  for (const Use use : {Use::computing, Use::working, Use::waiting}) {
    series_of(use).recut(periods);
  }
  events_.move_to(timeline.calls, timeline.full_at);
  return std::move(counters_);
}

}  // namespace toroid::sim
