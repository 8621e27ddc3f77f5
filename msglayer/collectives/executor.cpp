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

void Executor::start(Schedule& schedule, Completion done) {
  done_ = done;
  schedule_ = &schedule;
  run_rounds();
}

void Executor::run_rounds() {
  while (unfinished_ == 0) {
    for (unsigned index = 0; index < started_; ++index) {
      const Transfer& transfer = transfers_[index];
      if (transfer.is_receive && transfer.bytes > transfer.capacity) [[unlikely]] {
        overrun_ = &transfer;
      }
    }
    started_ = 0;
    if (overrun_ != nullptr || !schedule_->next_round(*this)) {
      schedule_ = nullptr;
      if (done_.function != nullptr) {
        done_();
      }
      return;
    }
  }
}

void Executor::transfer_finished() {
  --unfinished_;
  run_rounds();
}

Transfer& Executor::next_transfer() {
  Transfer& transfer = transfers_[started_++];
  transfer.done = completion_of<&Executor::transfer_finished>(*this);
  return transfer;
}

void Executor::send(std::uint32_t to, const void* data, std::size_t bytes) {
  Transfer& transfer = next_transfer();
  const Label label{context_, static_cast<std::int32_t>(group_.self), tag_};
  mailbox_.send(transfer, group_.rank_of(to), label, data, message_length(bytes),
                SendMode::standard);
  unfinished_ += transfer.finished ? 0 : 1;
}

void Executor::receive(std::uint32_t from, void* buffer, std::size_t bytes) {
  Transfer& transfer = next_transfer();
  mailbox_.receive(transfer, {context_, static_cast<std::int32_t>(from), tag_}, buffer,
                   message_length(bytes));
  unfinished_ += transfer.finished ? 0 : 1;
}

const Transfer& Executor::laggard() const {
  return *std::ranges::find(transfers_, false, &Transfer::finished);
}

}  // namespace toroid::msg
