// Collectives on plain bytes, as the faces see them. Each starts at once and goes on inside
// `Engine::advance`. The members of a team start its collectives in the same order.
#pragma once

#include "collectives/choice/selection.hpp"
#include "collectives/schedules/exchanges.hpp"

namespace toroid::msg {

/// The caller owns it, calls one of the starting functions once, and keeps it in place until it has
/// finished. Buffers and arrays must last as long.
class Collective {
 public:
  /// If `done` has a function, that is called at the end, even if the end comes at once. It may
  /// destroy this. Every member must prefer the same algorithm, which is used if it can serve.
  explicit Collective(Team& team, Completion done = {}, Algorithm preferred = Algorithm::automatic)
      : algorithm_{preferred}, executor_{team, done} {}

  /// The signal is raised first, and the rest is done while it travels.
  void barrier() {
    Team& team = executor_.team();
    const bool at_once =
        hal::all_zero(!team.barriers_by_interrupt, !team.tree_is_free(), algorithm_);
    if (at_once) [[likely]] {
      team.port->enter_barrier();  // NOLINT(bugprone-unchecked-optional-access)
    }
    start_barrier(at_once);
  }

  void broadcast(std::uint32_t root, void* buffer, std::size_t bytes);

  void broadcast_packed(std::uint32_t root, Packer& packer, std::size_t bytes);

  void reduce(std::uint32_t root, const Reduction& reduction);
  void allreduce(const Reduction& reduction);

  /// `exscan` leaves the first member's output alone.
  void scan(const Reduction& reduction);
  void exscan(const Reduction& reduction);

  /// `whole` has the total count and the whole input. Its output, which may be its input, gets this
  /// member's share. Only the counts of `shares` are used: null means equal shares.
  void reduce_scatter(const Reduction& whole, const Blocks& shares);

  /// The root uses `all` and leaves its own block alone. The others use `own`.
  void gather_or_scatter(Star::Flow flow, std::uint32_t root, const Blocks& all, const Cargo& own);
  /// Each member's block must be in its place already. The blocks may be listed only if
  /// `gathers_by_messages`.
  void allgather(const Blocks& all);
  [[nodiscard]] static bool gathers_by_messages(Team& team, const Blocks& all);

  /// Neither moves a member's block to itself.
  void alltoall(const Blocks& outgoing, const Blocks& incoming);
  void alltoall_in_place(const Blocks& blocks);

  /// Gets a class of the tree for a new team, if one is free. Each member passes the team that it
  /// has just joined, or null. That team starts nothing else until this has finished.
  void found(Team* child);

  [[nodiscard]] bool finished() const { return executor_.finished(); }

  /// A receive whose message was longer than it expected: the members disagree on the arguments.
  [[nodiscard]] const Transfer* overrun() const { return executor_.overrun(); }

  /// What to tell the kernel while it is unfinished.
  [[nodiscard]] hal::Waiting waiting(const char* call) const { return executor_.waiting(call); }

  /// What it was started with, if it is of a kind that has a choice.
  [[nodiscard]] Algorithm algorithm() const { return algorithm_; }

 private:
  Algorithm pick(const Workload& workload) {
    return algorithm_ = choose(executor_.team(), workload, algorithm_);
  }

  /// The same in less code, for collectives that take long anyway.
  Algorithm pick_slowly(const Workload& workload);

  void start_barrier(bool entered);
  void broadcast_on_torus(std::uint32_t root, const Cargo& cargo);
  void push_allreduce(const Reduction& reduction);

  template <typename Chosen, typename... Arguments>
  void start(Arguments&&... arguments) {
    executor_.push_new<Chosen>(std::forward<Arguments>(arguments)...);
    executor_.start();
  }

  Algorithm algorithm_;
  Executor executor_;
};

}  // namespace toroid::msg
