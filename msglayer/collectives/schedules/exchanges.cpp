#include "collectives/schedules/exchanges.hpp"

#include <algorithm>
#include <bit>

namespace toroid::msg {
namespace {

void pack_part(const Cargo& block, std::size_t offset, std::byte* to, std::size_t bytes) {
  if (block.packer != nullptr) {
    block.packer->pack(offset, to, bytes);
  } else {
    hal::copy(to, static_cast<std::byte*>(block.start) + offset, bytes);
  }
}

void unpack_part(const Cargo& block, std::size_t offset, const std::byte* from, std::size_t bytes) {
  if (block.packer != nullptr) {
    block.packer->unpack(offset, from, bytes);
  } else {
    hal::copy(static_cast<std::byte*>(block.start) + offset, from, bytes);
  }
}

/// Calls `move` for each of a row of equal blocks that these packed bytes reach into.
void each_part(const Cargo* blocks, std::size_t offset, auto* packed, std::size_t bytes,
               auto move) {
  const std::size_t block_bytes = blocks->bytes;
  for (const std::size_t end = offset + bytes; offset < end;) {
    const std::size_t length = std::min(end - offset, block_bytes - offset % block_bytes);
    move(blocks[offset / block_bytes], offset % block_bytes, packed, length);
    offset += length;
    packed += length;
  }
}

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

void DoublingAllgather::Row::pack(std::size_t offset, std::byte* to, std::size_t bytes) const {
  each_part(blocks, offset, to, bytes, pack_part);
}

void DoublingAllgather::Row::unpack(std::size_t offset, const std::byte* from,
                                    std::size_t bytes) const {
  each_part(blocks, offset, from, bytes, unpack_part);
}

Cargo DoublingAllgather::row_of(std::uint32_t first, std::uint32_t count) {
  const std::size_t bytes = count * blocks_.bytes_of(0);
  if (blocks_.listed == nullptr) {
    return {blocks_.at(first), bytes};
  }
  Row& row = rows_[rows_made_++ % rows_.size()];
  row.blocks = blocks_.listed + first;
  return {nullptr, bytes, &row};
}

bool DoublingAllgather::next_round(Executor& round) {
  const Group& group = round.group();
  if (held_ >= group.size) {
    return false;
  }
  if (std::has_single_bit(group.size)) {
    const std::uint32_t partner = group.self ^ held_;
    round.send(partner, row_of(group.self & -held_, held_));
    round.receive(partner, row_of(partner & -held_, held_));
    held_ *= 2;
    return true;
  }
  // Otherwise a member holds the blocks from its own onward. A row that passes the end goes as two
  // messages.
  const std::uint32_t count = std::min(held_, group.size - held_);
  const auto for_each_row = [&](std::uint32_t first, auto transfer) {
    const std::uint32_t before_end = std::min(count, group.size - first);
    transfer(row_of(first, before_end));
    if (before_end < count) {
      transfer(row_of(0, count - before_end));
    }
  };
  const std::uint32_t to = group.before(group.self, held_);
  const std::uint32_t from = group.after(group.self, held_);
  for_each_row(group.self, [&](const Cargo& row) { round.send(to, row); });
  for_each_row(from, [&](const Cargo& row) { round.receive(from, row); });
  held_ += count;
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
    pack_part(block, 0, outgoing_.get(), block.bytes);
    round.send(partner, outgoing_.get(), block.bytes);
    round.receive(partner, block);
  }
  return true;
}

}  // namespace toroid::msg
