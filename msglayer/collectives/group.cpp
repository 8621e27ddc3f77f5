#include "collectives/group.hpp"

#include <algorithm>

namespace toroid::msg {
namespace {

using torus::index_of;
using torus::Rank;

std::int32_t step_between(Rank from, Rank to) {
  return static_cast<std::int32_t>(index_of(to) - index_of(from));
}
std::uint32_t magnitude(std::int32_t step) {
  return static_cast<std::uint32_t>(step < 0 ? -step : step);
}

}  // namespace

Group::Group(Rank first, std::uint32_t count, Rank own)
    : size{count}, first_{index_of(first)}, is_run_{true} {
  self = member_of(own);
}

Group::Group(BlockPool& pool, std::span<const Rank> ranks, Rank own)
    : size{static_cast<std::uint32_t>(ranks.size())} {
  if (!fit_strides(ranks)) {
    make_table(pool, ranks);
  }
  self = member_of(own);
}

void Group::release(BlockPool& pool) const {
  if (table_ != nullptr) {
    pool.give(table_, size * sizeof(Row));
  }
}

bool Group::fit_strides(std::span<const Rank> ranks) {
  first_ = ranks.empty() ? 0 : index_of(ranks[0]);
  std::uint32_t members = 1;
  for (Stride& stride : strides_) {
    if (members < size) {
      stride = {2, step_between(ranks[0], ranks[members]), members};
      for (std::uint32_t next = 2 * members;
           next < size && step_between(ranks[next - members], ranks[next]) == stride.ranks;
           next += members) {
        ++stride.count;
      }
      members *= stride.count;
    }
  }
  const bool is_run = size <= 1 || (strides_[0].count == size && strides_[0].ranks == 1);
  const auto is_longer = [](const Stride& a, const Stride& b) {
    return magnitude(a.ranks) > magnitude(b.ranks);
  };
  for (auto* rest = strides_.begin(); rest != strides_.end(); ++rest) {
    std::iter_swap(rest, std::min_element(rest, strides_.end(), is_longer));
  }
  is_run_ = is_run;
  for (std::uint32_t member = 0; member < size; ++member) {
    if (members != size || rank_of(member) != ranks[member] || member_of(ranks[member]) != member) {
      return false;
    }
  }
  return true;
}

void Group::make_table(BlockPool& pool, std::span<const Rank> ranks) {
  table_ = static_cast<Row*>(pool.take(size * sizeof(Row)));
  const std::span rows{table_, size};
  for (std::uint32_t member = 0; member < size; ++member) {
    rows[member] = {ranks[member], member};
  }
  std::ranges::make_heap(rows, {}, &Row::rank);
  std::ranges::sort_heap(rows, {}, &Row::rank);
  for (std::uint32_t member = 0; member < size; ++member) {
    rows[member].rank = ranks[member];
  }
}

Rank Group::look_up(std::uint32_t member) const {
  if (table_ != nullptr) {
    return table_[member].rank;
  }
  std::uint32_t rank = first_;
  for (const Stride& stride : strides_) {
    rank += member / stride.members % stride.count * static_cast<std::uint32_t>(stride.ranks);
  }
  return Rank{rank};
}

std::uint32_t Group::member_of(Rank rank) const {
  std::uint32_t rest = index_of(rank) - first_;
  if (is_run_) {
    return rest < size ? rest : nobody;
  }
  if (table_ != nullptr) {
    const auto rank_in = [&](const Row& row) { return table_[row.by_rank].rank; };
    const Row* const found = std::ranges::lower_bound(table_, table_ + size, rank, {}, rank_in);
    return found != table_ + size && rank_in(*found) == rank ? found->by_rank : nobody;
  }
  // Count from the lowest rank, so that every stride goes up.
  for (const Stride& stride : strides_) {
    rest += stride.ranks < 0 ? (stride.count - 1) * magnitude(stride.ranks) : 0;
  }
  std::uint32_t member = 0;
  for (const Stride& stride : strides_) {
    const std::uint32_t steps = std::min(rest / magnitude(stride.ranks), stride.count - 1);
    rest -= steps * magnitude(stride.ranks);
    member += (stride.ranks < 0 ? stride.count - 1 - steps : steps) * stride.members;
  }
  return rest == 0 ? member : nobody;
}

}  // namespace toroid::msg
