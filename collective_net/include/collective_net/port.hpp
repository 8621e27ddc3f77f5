// Driver for one core's registers and window in one class of the tree.
#pragma once

#include <cstdint>

#include "hal/hal.hpp"

namespace toroid::tree {

/// `job` has every rank, and is routed from the start.
enum class ClassId : std::uint8_t { job };

/// What one call of a transfer's `advance` did. After `none`, an event comes before more is
/// possible.
enum class Progress : std::uint8_t { none, some, done };

inline constexpr std::uint32_t line_bytes = sizeof(hal::Line);

[[nodiscard]] constexpr std::uint32_t lines_for(std::uint32_t words) {
  return (words + hal::tree_size::line_words - 1) / hal::tree_size::line_words;
}

/// Packets are as short as they can be while each holds whole operands.
class Header {
 public:
  Header() = default;

  /// An operand has 1, 2 or 4 words, or whole lines. A core that is `silent` gets no result.
  constexpr Header(std::uint32_t op, std::uint32_t operand_words, bool silent)
      : word_{hal::tree_header::op.pack(op) | hal::tree_header::last_word.pack(operand_words - 1) |
              hal::tree_header::last_line.pack(lines_for(operand_words) - 1) |
              hal::tree_header::silent.pack(static_cast<std::uint32_t>(silent))} {}

  [[nodiscard]] constexpr std::uint32_t word() const { return word_; }

 private:
  std::uint32_t word_;
};

struct Status {
  std::uint32_t word;

  [[nodiscard]] std::uint32_t operator[](const hal::Field& field) const {
    return field.unpack(word);
  }
  [[nodiscard]] std::uint32_t room() const { return (*this)[hal::tree_status::room]; }
  [[nodiscard]] std::uint32_t arrived() const { return (*this)[hal::tree_status::arrived]; }
};

/// The members of a class make their transfers one at a time, and in the same order.
class Port {
 public:
  constexpr Port(unsigned core, ClassId id)
      : unit_{hal::tree_unit_of(core, static_cast<std::uint32_t>(id))},
        status_{at(hal::tree_register::status)},
        window_{hal::register_at(hal::block::window, unit_, 0)},
        id_{id} {}

  [[nodiscard]] ClassId id() const { return id_; }

  /// Lines that wait unread on a shared channel hold up other classes, so none may be sent to a
  /// member that has not begun the transfer.
  [[nodiscard]] bool shares_channel() const { return id_ != ClassId::job; }

  [[nodiscard]] Status status() const { return {hal::read(status_)}; }

  /// Whole packets, for which there must be room.
  void send(Header header, const void* from, std::uint32_t lines) const {
    set_header(header);
    send_more(from, lines);
  }

  /// The header is the core's, so it lasts only until the core sends in another class.
  void set_header(Header header) const {
    hal::write(at(hal::tree_register::header), header.word());
  }
  void send_more(const void* from, std::uint32_t lines) const {
    hal::write_lines(window_, from, lines);
  }

  /// They must have arrived.
  void receive(void* to, std::uint32_t lines) const { hal::read_lines(window_, to, lines); }

  /// The class must have been claimed, and its winner must not have left. Nobody may use it until
  /// every member has seen it routed.
  void join() const { hal::write(at(hal::tree_register::member), 1); }
  [[nodiscard]] bool is_routed() const { return status()[hal::tree_status::routed] != 0; }

  /// When the last member has left, the class is free.
  void leave() const { hal::write(at(hal::tree_register::member), 0); }

  [[nodiscard]] bool has_interrupts() const {
    return static_cast<std::uint32_t>(id_) < hal::tree_size::interrupt_channels;
  }

  /// A barrier on the global interrupts: each member turns its signal over, and waits for all to.
  void enter_barrier() {
    signal_ ^= 1;
    hal::write(at(hal::tree_register::signal), signal_);
  }
  [[nodiscard]] bool barrier_passed() const { return status()[hal::tree_status::phase] == signal_; }

 private:
  [[nodiscard]] constexpr hal::RegisterAddress at(std::uint32_t number) const {
    return hal::register_at(hal::block::tree, unit_, number);
  }

  std::uint32_t unit_;
  hal::RegisterAddress status_;
  hal::RegisterAddress window_;
  std::uint32_t signal_ = 0;
  ClassId id_;
};

/// Asks the root of the tree for a free class. A core makes one claim at a time.
class Claim {
 public:
  explicit Claim(unsigned core)
      : register_{hal::register_at(hal::block::tree, hal::tree_unit_of(core, 0),
                                   hal::tree_register::claim)} {}

  void start() const { hal::write(register_, 1); }

  [[nodiscard]] bool is_answered() {
    state_ = hal::read(register_);
    return hal::claim_state::pending.unpack(state_) == 0;
  }

  /// The core has joined this class, unless it is `job`, which says that none was free.
  [[nodiscard]] ClassId won() const {
    return static_cast<ClassId>(hal::claim_state::class_id.unpack(state_));
  }

 private:
  hal::RegisterAddress register_;
  std::uint32_t state_ = 0;
};

}  // namespace toroid::tree
