#include "collectives/schedules/doubling.hpp"

#include <bit>

namespace toroid::msg {

namespace {

/// The lower member's operand goes on the left.
void combine_in_order(const Reduction& reduction, const void* own, const void* theirs,
                      bool theirs_is_lower, void* result) {
  reduction.apply(theirs_is_lower ? theirs : own, theirs_is_lower ? own : theirs, result,
                  reduction.count);
}

}  // namespace

bool DisseminationBarrier::next_round(Executor& round) {
  const Group& group = round.group();
  if (distance_ >= group.size) {
    return false;
  }
  round.send(group.after(group.self, distance_), nullptr, 0);
  round.receive(group.before(group.self, distance_), nullptr, 0);
  distance_ *= 2;
  return true;
}

BinomialBroadcast::BinomialBroadcast(const Group& group, std::uint32_t root, const Cargo& cargo)
    : cargo_{cargo},
      position_{group.before(group.self, root)},
      distance_{position_ == 0 ? std::bit_ceil(group.size) : position_ & -position_},
      has_data_{position_ == 0} {}

bool BinomialBroadcast::next_round(Executor& round) {
  const Group& group = round.group();
  if (!std::exchange(has_data_, true)) {
    round.receive(group.before(group.self, distance_), cargo_);
    return true;
  }
  // The farthest child goes first and alone, since it has the most left to do.
  distance_ /= 2;
  if (distance_ != 0 && position_ + distance_ < group.size) {
    round.send(group.after(group.self, distance_), cargo_);
  }
  return distance_ != 0;
}

BinomialReduce::BinomialReduce(Executor& lender, std::uint32_t root, const Reduction& reduction)
    : reduction_{reduction},
      incoming_{lender, reduction.bytes},
      partial_{lender, reduction.bytes},
      so_far_{reduction.input},
      root_{root} {}

bool BinomialReduce::next_round(Executor& round) {
  const Group& group = round.group();
  const std::uint32_t self = group.self;
  if (const std::uint32_t from = std::exchange(operand_from_, Group::nobody);
      from != Group::nobody) {
    void* const result = self == root_ ? reduction_.output : partial_.get();
    combine_in_order(reduction_, so_far_, incoming_.get(), from < self, result);
    so_far_ = result;
  }
  if (distance_ >= group.size) {
    if (self == root_ && so_far_ != reduction_.output) {
      hal::copy(reduction_.output, so_far_, reduction_.bytes);
    }
    return false;
  }
  // Neighbouring runs of members merge, which keeps their order. A run's leader holds its result.
  const auto leader = [&](std::uint32_t member, std::uint32_t run) {
    return (member ^ root_) < run ? root_ : member & -run;
  };
  const std::uint32_t other = leader(self ^ distance_, distance_);
  if (leader(self, 2 * distance_) != self) {
    round.send(other, so_far_, reduction_.bytes);
    distance_ = group.size;
  } else if (other < group.size) {
    round.receive(other, incoming_.get(), reduction_.bytes);
    operand_from_ = other;
  }
  distance_ *= 2;
  return true;
}

bool DoublingScan::next_round(Executor& round) {
  const Group& group = round.group();
  void* const partial = inclusive_ ? reduction_.output : partial_.get();
  if (distance_ == 1) {
    if (partial != reduction_.input) {
      hal::copy(partial, reduction_.input, reduction_.bytes);
    }
  } else if (group.self >= distance_ / 2) {
    reduction_.apply(incoming_.get(), partial, partial, reduction_.count);
    if (!inclusive_ && distance_ == 2) {
      hal::copy(reduction_.output, incoming_.get(), reduction_.bytes);
    } else if (!inclusive_) {
      reduction_.apply(incoming_.get(), reduction_.output, reduction_.output, reduction_.count);
    }
  }
  if (distance_ >= group.size) {
    return false;
  }
  if (group.self >= distance_) {
    round.receive(group.self - distance_, incoming_.get(), reduction_.bytes);
  }
  if (group.self + distance_ < group.size) {
    round.send(group.self + distance_, partial, reduction_.bytes);
  }
  distance_ *= 2;
  return true;
}

DoublingAllreduce::DoublingAllreduce(Executor& lender, const Reduction& reduction)
    : reduction_{reduction},
      incoming_{lender, reduction.bytes},
      so_far_{reduction.input},
      exchangers_{std::bit_floor(lender.group().size)},
      pairs_{lender.group().size - exchangers_} {}

bool DoublingAllreduce::next_round(Executor& round) {
  const std::uint32_t self = round.group().self;
  const bool paired = self < 2 * pairs_;
  const bool sits_out = paired && self % 2 == 0;
  combine_operand(self);

  if (phase_ == Phase::fold) {
    phase_ = Phase::exchange;
    if (sits_out) {
      round.send(self + 1, so_far_, reduction_.bytes);
    } else if (paired) {
      receive_operand(round, self - 1);
    }
  } else if (phase_ == Phase::finished) {
    return false;
  } else if (!sits_out && distance_ < exchangers_) {
    const std::uint32_t other = (paired ? self / 2 : self - pairs_) ^ distance_;
    const std::uint32_t partner = other < pairs_ ? 2 * other + 1 : other + pairs_;
    round.send(partner, so_far_, reduction_.bytes);
    receive_operand(round, partner);
    distance_ *= 2;
  } else {
    phase_ = Phase::finished;
    if (sits_out) {
      round.receive(self + 1, reduction_.output, reduction_.bytes);
    } else if (paired) {
      round.send(self - 1, so_far_, reduction_.bytes);
    } else if (so_far_ != reduction_.output) {
      hal::copy(reduction_.output, so_far_, reduction_.bytes);
    }
  }
  return true;
}

void DoublingAllreduce::receive_operand(Executor& round, std::uint32_t from) {
  round.receive(from, incoming_.get(), reduction_.bytes);
  operand_from_ = from;
}

void DoublingAllreduce::combine_operand(std::uint32_t self) {
  const std::uint32_t from = std::exchange(operand_from_, Group::nobody);
  if (from != Group::nobody) {
    combine_in_order(reduction_, so_far_, incoming_.get(), from < self, reduction_.output);
    so_far_ = reduction_.output;
  }
}

}  // namespace toroid::msg
