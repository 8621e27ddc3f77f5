// An injection FIFO, with a packet's worth of staging memory for each slot, the operations that
// wait for room in it, and those that wait for it to read their payload.
#pragma once

#include <array>
#include <cstddef>

#include "core/operation.hpp"
#include "core/peers.hpp"
#include "dma/injection_fifo.hpp"

namespace toroid::msg {

class Outlet {
 public:
  void open(unsigned core, unsigned way, const hal::Tuning& tuning);

  /// The longest message that goes this way without a rendezvous.
  [[nodiscard]] std::uint32_t eager_limit() const { return eager_limit_; }

  /// Without asking the hardware.
  [[nodiscard]] bool has_known_room(std::uint32_t slots) const { return fifo_.room() >= slots; }

  [[nodiscard]] bool has_room(std::uint32_t slots) { return fifo_.has_room(slots); }

  /// Whether a newcomer may use that many slots without overtaking anything.
  [[nodiscard]] bool is_clear(std::uint32_t slots = 1) {
    return backlog_.empty() && has_room(slots);
  }

  /// Memory for the payload of the next descriptor. It is the hardware's until that retires.
  [[nodiscard]] std::byte* staging() const { return staging_[fifo_.next_slot()].data(); }

  /// The payload is in this rank's memory.
  [[gnu::always_inline]] void push(const Peer& to, wire::Type type, std::uint32_t last_word,
                                   const void* payload, std::uint32_t bytes) {
    dma::Descriptor& slot = fifo_.push();
    // Word by word, it needs no more registers than a caller has free.
    slot.words[0] = to.route.word();
    slot.words[1] = to.delivery;
    slot.words[2] = wire::typed(type, to.origin);
    slot.words[3] = last_word;
    slot.set_source(source_at(payload), bytes);
  }
  void push(const torus::Header& header, const void* payload, std::uint32_t bytes) {
    fifo_.push({header, source_at(payload), bytes});
  }
  /// The caller writes the payload where this says, before the doorbell.
  [[nodiscard, gnu::always_inline]] std::byte* push_staged(const Peer& to, wire::Type type,
                                                           std::uint32_t last_word,
                                                           std::uint32_t bytes) {
    std::byte* const payload = staging();
    push(to, type, last_word, payload, bytes);
    return payload;
  }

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

  [[nodiscard]] dma::Location source_at(const void* memory) const {
    return {wide_counter_, 0, static_cast<std::uint64_t>(hal::bus_address(memory))};
  }

  dma::InjectionFifo fifo_;
  dma::CounterId wide_counter_{};
  std::uint32_t eager_limit_ = 0;
  Staging* staging_ = nullptr;
  Backlog backlog_;
  Chain<Operation> unread_;
};

}  // namespace toroid::msg
