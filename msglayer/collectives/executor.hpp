// Runs a collective's schedules. A schedule says what to do a round at a time: messages to send and
// receive, or something in the hardware to attend to. Rounds follow each other inside
// `Engine::advance`, so every collective is non-blocking, and nothing is stored for rounds that
// have not begun.
#pragma once

#include <array>
#include <new>
#include <utility>

#include "collectives/team.hpp"

namespace toroid::msg {

using tree::Progress;

/// The data of one message: a run of memory, unless there is a packer.
struct Cargo {
  void* start;
  std::size_t bytes;
  Packer* packer = nullptr;
};

class Schedule {
 public:
  /// Called when all of the last round has finished. It does any local work that follows from
  /// that, then starts the next round. It returns false if no round is left.
  virtual bool next_round(Executor& round) = 0;

  /// Called again and again in a round that `Executor::attend` began, until it is done.
  virtual Progress advance() { return Progress::done; }

 protected:
  ~Schedule() = default;

 private:
  friend Executor;
  Schedule* below_;
};

class Executor : Operation {
 public:
  static constexpr unsigned most_transfers = 16;

  /// If `done` has a function, that is called at the end, even if the end comes at once.
  Executor(Team& team, Completion when_done) : team_{&team}, tag_{team.next_tag()} {
    done = when_done;
  }

  /// Before `start`: it is one of that team's collectives instead.
  void work_for(Team& team) {
    team_ = &team;
    tag_ = team.next_tag();
  }

  /// Schedules form a stack, and the top one runs until it ends. One may push another as its round.
  void push(Schedule& schedule) { schedule.below_ = std::exchange(schedule_, &schedule); }

  template <typename Chosen, typename... Arguments>
  void push_new(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<Chosen>);
    push(*new (borrow(sizeof(Chosen))) Chosen(std::forward<Arguments>(arguments)...));
  }

  /// The same for a collective's one schedule on the tree, which is in a hurry: it has room here.
  template <typename Chosen, typename... Arguments>
  void push_on_tree(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<Chosen> && sizeof(Chosen) <= sizeof room_);
    push(*new (room_.data()) Chosen(*team_, std::forward<Arguments>(arguments)...));
  }

  void start() { run_rounds(); }

  /// The same, but sooner, if the top schedule is on the tree.
  void start_on_tree() {
    attend_on_tree();
    if (unfinished_ == 0) {
      run_rounds();
    }
  }

  [[nodiscard]] bool finished() const { return schedule_ == nullptr; }

  /// A receive whose message was longer than it expected, if there has been one; the executor then
  /// stops. The members disagree on the collective's arguments.
  [[nodiscard]] const Transfer* overrun() const { return overrun_; }

  /// What to tell the kernel while it is unfinished.
  [[nodiscard]] hal::Waiting waiting(const char* call) const {
    return started_ == 0 ? hal::Waiting{call} : waiting_for_transfer(call);
  }

  // For schedules.
  [[nodiscard]] Team& team() const { return *team_; }
  [[nodiscard]] const Group& group() const { return team_->group(); }

  /// Memory that the DMA engine can reach, until the collective ends.
  [[nodiscard]] std::byte* borrow(std::size_t bytes);

  /// A round has at most `most_transfers`.
  void send(std::uint32_t to, const Cargo& cargo);
  void receive(std::uint32_t from, const Cargo& cargo);
  void send(std::uint32_t to, const void* data, std::size_t bytes) {
    send(to, {const_cast<void*>(data), bytes});
  }
  void receive(std::uint32_t from, void* buffer, std::size_t bytes) {
    receive(from, {buffer, bytes});
  }

  /// Instead of transfers: the round lasts until the schedule's `advance` is done.
  void attend();

  /// The same, but after the team's earlier collectives have finished with the tree, and the
  /// schedule ends with it. So that all members take the same turns, it must be the collective's
  /// first round.
  void attend_on_tree() {
    on_tree_ = true;
    if (std::exchange(team_->tree_busy_, true)) [[unlikely]] {
      return wait_for_tree();
    }
    attend();
  }

  /// Some other way of receiving has found the message too long.
  void note_overrun(std::uint32_t from, std::size_t bytes, std::size_t capacity);

 private:
  struct Borrowed {
    std::byte* memory;
    std::size_t bytes;
  };

  static bool resume_attending(Engine& engine, Operation& operation);
  Progress advance_schedule();
  void wait_for_tree();
  Transfer& next_transfer();
  void transfer_finished();
  void check_transfers();
  void run_rounds();

  [[nodiscard]] hal::Waiting waiting_for_transfer(const char* call) const;

  Team* team_;
  std::int32_t tag_;
  Schedule* schedule_ = nullptr;
  const Transfer* overrun_ = nullptr;
  unsigned started_ = 0;
  unsigned unfinished_ = 0;
  unsigned borrowings_ = 0;
  bool on_tree_ = false;
  alignas(std::uint64_t) std::array<std::byte, 768> room_;
  std::array<Borrowed, 16> borrowed_;
  std::array<Transfer, most_transfers> transfers_;
};

/// Working memory that is borrowed at first use, since many members of a group never need it.
class Scratch {
 public:
  Scratch(Executor& lender, std::size_t bytes) : lender_{lender}, bytes_{bytes} {}

  [[nodiscard]] std::byte* get() {
    if (memory_ == nullptr) {
      memory_ = lender_.borrow(bytes_);
    }
    return memory_;
  }

 private:
  Executor& lender_;
  std::size_t bytes_;
  std::byte* memory_ = nullptr;
};

}  // namespace toroid::msg
