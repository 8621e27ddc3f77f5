// Collectives on plain bytes, as the faces see them. Each starts at once and goes on inside
// `Engine::advance`. The members of a team start its collectives in the same order.
#pragma once

#include <variant>

#include "collectives/exchanges.hpp"
#include "collectives/trees.hpp"

namespace toroid::msg {

struct Stack;

/// A group that runs collectives. It stays in place, and outlives them.
class Team {
 public:
  /// This rank must be a member. `group` outlives the team, and no other team has its `context`.
  Team(Stack& stack, const Group& group, Context context)
      : stack_{stack}, group_{group}, context_{context} {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() = default;

  [[nodiscard]] const Group& group() const { return group_; }

 private:
  friend class Collective;

  Stack& stack_;
  const Group& group_;
  Context context_;
  std::uint32_t started_ = 0;
};

/// The caller owns it, calls one of the starting functions once, and keeps it in place until it has
/// finished. Buffers and arrays must last as long.
class Collective {
 public:
  /// If `done` has a function, that is called at the end, even if the end comes at once. It may
  /// destroy this.
  explicit Collective(Team& team, Completion done = {});

  void barrier();
  void broadcast(std::uint32_t root, void* buffer, std::size_t bytes);
  void reduce(std::uint32_t root, const Reduction& reduction);
  void allreduce(const Reduction& reduction);

  /// `exscan` leaves the first member's output alone.
  void scan(const Reduction& reduction);
  void exscan(const Reduction& reduction);

  /// `whole` has the total count and the whole input. Its output, which may be its input, gets this
  /// member's share. Only the counts of `shares` are used: null means equal shares.
  void reduce_scatter(const Reduction& whole, const Blocks& shares);

  /// The root uses `all` and leaves its own block alone. The others use `own`.
  void gather(std::uint32_t root, const void* own, std::size_t own_bytes, const Blocks& all);
  void scatter(std::uint32_t root, const Blocks& all, void* own, std::size_t own_bytes);

  /// Each member's block must be in its place already.
  void allgather(const Blocks& all);

  /// Neither moves a member's block to itself.
  void alltoall(const Blocks& outgoing, const Blocks& incoming);
  void alltoall_in_place(const Blocks& blocks);

  /// Gives new teams what they need to use the tree. Every member passes the team that it has just
  /// joined, or null; those teams are disjoint. A team starts nothing until this has finished. One
  /// that is never founded works without the tree, unless it has every rank.
  void found(Team* child);

  /// Runs a schedule of the caller's own, in turn with the team's other collectives.
  void run(Schedule& schedule) { executor_.start(schedule, done_); }

  [[nodiscard]] bool finished() const { return executor_.finished(); }

  /// A receive whose message was longer than it expected: the members disagree on the arguments.
  [[nodiscard]] const Transfer* overrun() const { return executor_.overrun(); }

  /// What to tell the kernel while it is unfinished.
  [[nodiscard]] hal::Waiting waiting(const char* call) const;

 private:
  template <typename Chosen, typename... Arguments>
  void start(Arguments&&... arguments) {
    run(schedule_.emplace<Chosen>(std::forward<Arguments>(arguments)...));
  }

  [[nodiscard]] BlockPool& pool() const;

  Team& team_;
  Completion done_;
  Executor executor_;
  std::variant<DisseminationBarrier, BinomialBroadcast, BinomialReduce, DoublingAllreduce,
               DoublingScan, ReduceScatter, DoublingAllgather, Star, RingAllgather, ShiftedAlltoall,
               PairwiseSwap>
      schedule_;
};

}  // namespace toroid::msg
