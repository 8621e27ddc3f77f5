#include "collectives/bulk/conveyed.hpp"

#include "collectives/schedules/doubling.hpp"
#include "collectives/schedules/on_tree.hpp"

namespace toroid::msg {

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
