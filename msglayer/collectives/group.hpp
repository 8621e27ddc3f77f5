// An ordered set of ranks. Its members are numbered from 0.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "memory/block_pool.hpp"
#include "torus/rank_map.hpp"

namespace toroid::msg {

/// Ranks that follow up to four nested strides, as any box of a machine does, take no memory beyond
/// this. Other groups keep a table, which copies share and `release` gives back.
class Group {
 public:
  static constexpr std::uint32_t nobody = UINT32_MAX;

  /// `count` consecutive ranks. `own` is the rank that is asking, and need not be a member.
  Group(torus::Rank first, std::uint32_t count, torus::Rank own);

  /// No rank may be listed twice.
  Group(BlockPool& pool, std::span<const torus::Rank> ranks, torus::Rank own);

  void release(BlockPool& pool) const;

  [[nodiscard]] torus::Rank rank_of(std::uint32_t member) const {
    return is_run_ ? torus::Rank{first_ + member} : look_up(member);
  }

  /// `nobody` if the rank is not a member.
  [[nodiscard]] std::uint32_t member_of(torus::Rank rank) const;

  /// The member `steps` further round a ring of all of them, or that many before.
  [[nodiscard]] std::uint32_t after(std::uint32_t member, std::uint32_t steps) const {
    return (member + steps) % size;
  }
  [[nodiscard]] std::uint32_t before(std::uint32_t member, std::uint32_t steps) const {
    return (member + size - steps) % size;
  }

  std::uint32_t size;
  std::uint32_t self = nobody;

 private:
  struct Stride {
    std::uint32_t count = 1;
    std::int32_t ranks = 1;
    std::uint32_t members = 1;
  };

  struct Row {
    torus::Rank rank;
    std::uint32_t by_rank;  ///< This column lists the members in the order of their ranks.
  };

  bool fit_strides(std::span<const torus::Rank> ranks);
  void make_table(BlockPool& pool, std::span<const torus::Rank> ranks);
  [[nodiscard]] torus::Rank look_up(std::uint32_t member) const;

  std::uint32_t first_ = 0;
  bool is_run_ = false;
  std::array<Stride, 4> strides_{};  // the longest first
  Row* table_ = nullptr;
};

}  // namespace toroid::msg
