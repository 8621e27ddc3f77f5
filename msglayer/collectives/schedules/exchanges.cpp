#include "collectives/schedules/exchanges.hpp"

#include <algorithm>

namespace toroid::msg {
namespace {

std::size_t longest_of(const Blocks& blocks, const Group& group) {
  std::size_t longest = 0;
  for (std::uint32_t member = 0; member < group.size; ++member) {
    longest = std::max(longest, blocks.bytes_of(member));
  }
  return longest;
}

}  // namespace

Cargo Blocks::of(std::uint32_t member) const {
  return listed != nullptr ? listed[member] : Cargo{at(member), bytes_of(member)};
}

bool Star::next_round(Executor& round) {
  const Group& group = round.group();
  if (step_ >= group.size) {
    return false;
  }
  const auto transfer = [&](bool sending, std::uint32_t other, const Cargo& block) {
    if (sending) {
      round.send(other, block);
    } else {
      round.receive(other, block);
    }
  };
  if (group.self != root_) {
    transfer(flow_ == Flow::to_root, root_, own_);
    step_ = group.size;
  }
  for (const std::uint32_t end = std::min(step_ + Executor::most_transfers, group.size);
       step_ < end; ++step_) {
    const std::uint32_t member = group.after(root_, step_);
    transfer(flow_ == Flow::from_root, member, blocks_.of(member));
  }
  return true;
}

bool RingAllgather::next_round(Executor& round) {
  const Group& group = round.group();
  if (step_ + 1 >= group.size) {
    return false;
  }
  const std::uint32_t passed_on = group.before(group.self, step_);
  const std::uint32_t arriving = group.before(group.self, ++step_);
  round.send(group.after(group.self, 1), blocks_.of(passed_on));
  round.receive(group.before(group.self, 1), blocks_.of(arriving));
  return true;
}

bool ShiftedAlltoall::next_round(Executor& round) {
  const Group& group = round.group();
  if (step_ >= group.size) {
    return false;
  }
  for (const std::uint32_t end = std::min(step_ + Executor::most_transfers / 2, group.size);
       step_ < end; ++step_) {
    const std::uint32_t from = group.before(group.self, step_);
    const std::uint32_t to = group.after(group.self, step_);
    round.receive(from, incoming_.of(from));
    round.send(to, outgoing_.of(to));
  }
  return true;
}

PairwiseSwap::PairwiseSwap(Executor& lender, const Blocks& blocks)
    : blocks_{blocks}, outgoing_{lender, longest_of(blocks, lender.group())} {}

bool PairwiseSwap::next_round(Executor& round) {
  const Group& group = round.group();
  if (step_ >= group.size) {
    return false;
  }
  // In round n, members whose numbers add up to n meet.
  const std::uint32_t partner = group.before(step_++, group.self);
  if (partner != group.self) {
    const Cargo block = blocks_.of(partner);
    if (block.packer != nullptr) {
      block.packer->pack(0, outgoing_.get(), block.bytes);
    } else {
      hal::copy(outgoing_.get(), block.start, block.bytes);
    }
    round.send(partner, outgoing_.get(), block.bytes);
    round.receive(partner, block);
  }
  return true;
}

}  // namespace toroid::msg
