// Schedules for a team that has a class of the tree. Each is one round, which a driver carries out.
#pragma once

#include "collective_net/broadcast.hpp"
#include "collective_net/exact_sum.hpp"
#include "collectives/executor.hpp"
#include "collectives/reduction.hpp"

namespace toroid::msg {

class OnTree : public Schedule {
 public:
  bool next_round(Executor& round) final {
    round.attend_on_tree();
    return true;
  }

 protected:
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it is chosen only for a team that has one.
  explicit OnTree(Team& team) : port_{*team.port} {}
  ~OnTree() = default;

  tree::Port& port_;
};

/// For a class that has a channel of the global interrupts.
class InterruptBarrier final : public OnTree {
 public:
  InterruptBarrier(Team& team, bool entered) : OnTree{team}, entered_{entered} {}
  Progress advance() override;

 private:
  bool entered_;
};

class TreeBroadcast : public OnTree {
 public:
  TreeBroadcast(Team& team, Executor& executor, std::uint32_t root, void* buffer, std::size_t bytes)
      : OnTree{team},
        executor_{executor},
        driver_{team.group().self == root, buffer, bytes},
        root_{root},
        bytes_{bytes} {}

  Progress advance() override;

 protected:
  Executor& executor_;
  tree::Broadcast driver_;
  std::uint32_t root_;
  std::size_t bytes_;
};

/// The cargo's memory is only staging. A slice is packed just before it goes, and unpacked as it
/// comes.
class PackedTreeBroadcast final : public TreeBroadcast {
 public:
  PackedTreeBroadcast(Team& team, Executor& executor, std::uint32_t root, const Cargo& cargo)
      : TreeBroadcast{team, executor, root, cargo.start, cargo.bytes}, cargo_{cargo} {}

  Progress advance() override;

 private:
  Cargo cargo_;
  std::size_t done_ = 0;
};

template <typename Driver>
class TreeTrip final : public OnTree {
 public:
  template <typename... Arguments>
  explicit TreeTrip(Team& team, const Arguments&... arguments)
      : OnTree{team}, driver_{arguments...} {}

  Progress advance() override { return driver_.advance(port_); }

 private:
  Driver driver_;
};

/// How the tree does a reduction.
struct TreeRecipe {
  Operator op;
  tree::Number number;
  std::uint8_t numbers;  ///< In an element; 0 if the tree cannot.

  [[nodiscard]] bool is_real_sum() const {
    return hal::all_zero(
        static_cast<int>(op) - static_cast<int>(Operator::sum),
        static_cast<int>(number.kind) - static_cast<int>(tree::Number::Kind::real));
  }
};

[[nodiscard]] TreeRecipe tree_recipe_for(const Reduction& reduction);

/// `output` is null on a member that wants no result.
void push_tree_reduction(Executor& executor, const Reduction& reduction, void* output);

/// Any class can hold a barrier as the OR of a byte.
void push_combining_barrier(Executor& executor);

}  // namespace toroid::msg
