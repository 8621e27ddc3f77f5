#include "collectives/executor.hpp"

#include <algorithm>

namespace toroid::msg {
namespace {

std::uint32_t message_length(std::size_t bytes) {
  if (bytes > most_message_bytes) [[unlikely]] {
    hal::abort_job(1, "a collective needs a message of %zu bytes, and the limit is %u", bytes,
                   most_message_bytes);
  }
  return static_cast<std::uint32_t>(bytes);
}

}  // namespace

void Executor::run_rounds() {
  while (schedule_ != nullptr) {
    if (!schedule_->next_round(*this)) {
      schedule_ = schedule_->below_;
    } else if (unfinished_ != 0) {
      return;
    } else if (started_ != 0) {
      check_transfers();
    }
  }
  while (borrowings_ != 0) {
    const Borrowed& last = borrowed_[--borrowings_];
    team_->engine().pool().give(last.memory, last.bytes);
  }
  if (done.function != nullptr) {
    done();
  }
}

void Executor::check_transfers() {
  for (const Transfer& transfer : std::span{transfers_}.first(std::exchange(started_, 0))) {
    if (transfer.bytes > transfer.capacity) [[unlikely]] {
      overrun_ = &transfer;
      schedule_ = nullptr;
    }
  }
}

void Executor::note_overrun(std::uint32_t from, std::size_t bytes, std::size_t capacity) {
  Transfer& record = transfers_[0];
  overrun_ = &record;
  record.label.source = static_cast<std::int32_t>(from);
  record.bytes = bytes;
  record.capacity = capacity;
}

std::byte* Executor::borrow(std::size_t bytes) {
  auto* const memory = static_cast<std::byte*>(team_->engine().pool().take(bytes));
  borrowed_[borrowings_++] = {memory, bytes};
  return memory;
}

void Executor::transfer_finished() {
  if (--unfinished_ == 0) {
    check_transfers();
    run_rounds();
  }
}

Transfer& Executor::next_transfer() {
  Transfer& transfer = transfers_[started_++];
  transfer.done = completion_of<&Executor::transfer_finished>(*this);
  return transfer;
}

void Executor::send(std::uint32_t to, const Cargo& cargo) {
  Transfer& transfer = next_transfer();
  const Label label{team_->context_, static_cast<std::int32_t>(group().self), tag_};
  const Rank rank = group().rank_of(to);
  if (cargo.packer != nullptr) {
    team_->mailbox_.send(transfer, rank, label, *cargo.packer, cargo.bytes, SendMode::standard);
  } else {
    team_->mailbox_.send(transfer, rank, label, cargo.start, message_length(cargo.bytes),
                         SendMode::standard);
  }
  unfinished_ += transfer.finished ? 0 : 1;
}

void Executor::receive(std::uint32_t from, const Cargo& cargo) {
  Transfer& transfer = next_transfer();
  team_->mailbox_.receive(transfer, {team_->context_, static_cast<std::int32_t>(from), tag_},
                          cargo.start, message_length(cargo.bytes), cargo.packer);
  unfinished_ += transfer.finished ? 0 : 1;
}

/// Goes on until only an event could help, so that an interrupt handler can take over from there.
[[gnu::always_inline]] inline Progress Executor::advance_schedule() {
  Progress so_far = Progress::none;
  for (Progress last{}; (last = schedule_->advance()) != Progress::done; so_far = last) {
    if (last == Progress::none) {
      team_->engine().watch(*this);
      return so_far;
    }
  }
  unfinished_ = 0;
  if (std::exchange(on_tree_, false)) {
    schedule_ = schedule_->below_;
    team_->tree_busy_ = !team_->waiting_for_tree_.empty();
    if (team_->tree_busy_) [[unlikely]] {
      team_->engine().watch(team_->waiting_for_tree_.pop_front());
    }
  }
  return Progress::done;
}

void Executor::attend() {
  unfinished_ = 1;
  step = resume_attending;
  advance_schedule();
}

[[gnu::cold]] void Executor::wait_for_tree() {
  unfinished_ = 1;
  step = resume_attending;
  team_->waiting_for_tree_.push_back(*this);
}

bool Executor::resume_attending(Engine& /*engine*/, Operation& operation) {
  auto& self = static_cast<Executor&>(operation);
  const Progress progress = self.advance_schedule();
  if (progress != Progress::done) {
    return progress != Progress::none;
  }
  if (!hal::all_zero(self.schedule_, self.borrowings_, self.done.function)) {
    self.run_rounds();
  }
  return true;
}

[[gnu::cold]] hal::Waiting Executor::waiting_for_transfer(const char* call) const {
  hal::Waiting note = std::ranges::find(transfers_, false, &Transfer::finished)->waiting(call);
  note.tag = hal::Waiting::unknown;
  return note;
}

}  // namespace toroid::msg
