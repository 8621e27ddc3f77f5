// An injection FIFO, with a packet's worth of staging memory for each slot, the operations that
// wait for room in it, and those that wait for it to read their payload.
#pragma once

#include <array>
#include <cstddef>

#include "core/operation.hpp"
#include "dma/injection_fifo.hpp"

namespace toroid::msg {

class Outlet {
 public:
  void open(unsigned core, unsigned way, const dma::RingShape& shape);

  [[nodiscard]] bool has_room(std::uint32_t slots) {
    if (fifo_.room() >= slots) [[likely]] {
      return true;
    }
    fifo_.refresh();
    return fifo_.room() >= slots;
  }

  /// Whether a newcomer may use a slot without overtaking anything.
  [[nodiscard]] bool is_clear() { return backlog_.empty() && has_room(1); }

  /// Memory for the payload of the next descriptor. It is the hardware's until that retires.
  [[nodiscard]] std::byte* staging() const { return staging_[fifo_.next_slot()].data(); }

  void push(const dma::Descriptor& descriptor) { fifo_.push(descriptor); }
  void ring_doorbell() const { fifo_.ring_doorbell(); }

  /// `operation` is done when everything pushed so far has been read.
  void finish_on_retirement(Operation& operation) {
    operation.mark = fifo_.mark();
    unread_.push_back(operation);
  }

  [[nodiscard]] Backlog& backlog() { return backlog_; }
  [[nodiscard]] bool has_unread() const { return !unread_.empty(); }
  [[nodiscard]] bool has_work() const { return !unread_.empty() || !backlog_.empty(); }
  unsigned advance(Engine& engine);

 private:
  using Staging = std::array<std::byte, hal::size::payload_bytes>;

  dma::InjectionFifo fifo_;
  Staging* staging_ = nullptr;
  Backlog backlog_;
  Chain<Operation> unread_;
};

}  // namespace toroid::msg
