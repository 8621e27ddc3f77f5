// Runs a collective's schedule. A schedule says who sends what to whom, a round at a time, and
// the executor moves the data. Rounds follow each other inside `Engine::advance`, so every
// collective is non-blocking, and nothing is stored for rounds that have not begun.
#pragma once

#include <array>

#include "collectives/group.hpp"
#include "tagged/mailbox.hpp"

namespace toroid::msg {

class Executor;

class Schedule {
 public:
  /// Called when all of the last round has finished. It does any local work that follows from
  /// that, then starts the next round's transfers. It returns false if no round is left.
  virtual bool next_round(Executor& round) = 0;

 protected:
  ~Schedule() = default;
};

class Executor {
 public:
  static constexpr unsigned most_transfers = 16;

  /// Collectives that are in flight together must differ in `context` or in `tag`.
  Executor(Mailbox& mailbox, const Group& group, Context context, std::int32_t tag)
      : mailbox_{mailbox}, group_{group}, context_{context}, tag_{tag} {}

  /// If `done` has a function, that is called at the end, even if the end comes at once.
  void start(Schedule& schedule, Completion done = {});
  [[nodiscard]] bool finished() const { return schedule_ == nullptr; }

  /// A receive whose message was longer than it expected, if there has been one; the executor then
  /// stops. The members disagree on the collective's arguments.
  [[nodiscard]] const Transfer* overrun() const { return overrun_; }

  /// A transfer that holds this round up. There is one unless `finished()`.
  [[nodiscard]] const Transfer& laggard() const;

  // For schedules. A round has at most `most_transfers`.
  [[nodiscard]] const Group& group() const { return group_; }
  void send(std::uint32_t to, const void* data, std::size_t bytes);
  void receive(std::uint32_t from, void* buffer, std::size_t bytes);

 private:
  Transfer& next_transfer();
  void transfer_finished();
  void run_rounds();

  Mailbox& mailbox_;
  const Group& group_;
  Context context_;
  std::int32_t tag_;
  Schedule* schedule_ = nullptr;
  Completion done_{};
  const Transfer* overrun_ = nullptr;
  unsigned started_ = 0;
  unsigned unfinished_ = 0;
  std::array<Transfer, most_transfers> transfers_;
};

}  // namespace toroid::msg
