// Where the members of a group are: the least box of nodes that holds them, and what is missing
// from it.
#pragma once

#include <array>

#include "collectives/group.hpp"
#include "core/job.hpp"
#include "torus/hierarchy.hpp"

namespace toroid::msg {

using torus::Coordinates;

/// A core converts a signed word without a library call.
[[nodiscard]] float real(std::size_t number);

/// Both corners are inside.
struct Box {
  Coordinates low, high;

  [[nodiscard]] std::uint32_t length(unsigned axis) const { return high[axis] - low[axis] + 1; }
  [[nodiscard]] std::uint32_t nodes() const { return length(0) * length(1) * length(2); }

  [[nodiscard]] bool holds(const Coordinates& at) const {
    return at[0] - low[0] < length(0) && at[1] - low[1] < length(1) && at[2] - low[2] < length(2);
  }

  /// Nodes are numbered with X fastest.
  [[nodiscard]] std::uint32_t index_of(const Coordinates& at) const {
    return at[0] - low[0] + length(0) * (at[1] - low[1] + length(1) * (at[2] - low[2]));
  }
  [[nodiscard]] Coordinates node(std::uint32_t index) const;
};

/// How many times longer than on idle links messages take, if members send them all at once.
struct Crowding {
  float ring;       ///< Each to the next.
  float doubling;   ///< Summed over rounds in which each sends twice as far as in the last.
  float gathering;  ///< The same, if the messages double in length too.
  float binomial;   ///< Summed over the same rounds, if no two nodes' messages meet.
};

class Footprint {
 public:
  static constexpr unsigned most_holes = 16;

  Footprint(const Job& job, const Group& group, BlockPool& pool);
  void release(BlockPool& pool) const;

  /// A bit for each core of a node in the box that is a member.
  [[nodiscard]] unsigned cores_at(const Coordinates& at) const {
    return is_full() ? common_cores : cores_[box.index_of(at)];
  }

  /// The core that speaks for a node. If they can be, it is the same on all.
  [[nodiscard]] unsigned leader_at(const Coordinates& at) const;

  /// Every node of the box has the same cores.
  [[nodiscard]] bool is_full() const { return cores_ == nullptr; }

  Box box;
  torus::Hierarchy hierarchy;
  unsigned common_cores = 0xf;  ///< Those that every occupied node has.
  unsigned most_cores = 0;      ///< On one node.
  std::uint32_t hops = 0;       ///< From corner to corner, without wrapping.

  /// The axes along which the box is longer than a node, and whether they all wrap.
  std::array<std::uint8_t, torus::axes> long_axes{};
  unsigned dimensions = 0;
  bool is_torus = true;

  /// The outermost level of regions that it spans, and the worst of their links.
  unsigned boundary = torus::Hierarchy::levels;
  std::uint32_t slowdown = 1;

  /// How many times longer the slowest link along each axis takes, for any reason.
  Coordinates slowness{};

  Crowding crowding{};

  /// The nodes of the box that have no member. Only the first few are listed.
  std::uint32_t hole_count = 0;
  std::array<std::uint32_t, most_holes> holes;

 private:
  void survey(const Job& job, const Group& group, BlockPool& pool);
  void sample_crowding(const Job& job, const Group& group);

  std::uint8_t* cores_ = nullptr;
};

}  // namespace toroid::msg
