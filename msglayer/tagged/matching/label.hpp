// What a tagged message is matched by.
#pragma once

#include "hal/bytes.hpp"
#include "hal/kernel_types.hpp"

namespace toroid::msg {

/// Keeps the messages of one communicator or team apart from all others. It has 40 bits.
using Context = std::uint64_t;

/// DCMF's contexts have 32 bits. The mailbox has the next one, shared variables two, and MPI the
/// rest.
inline constexpr Context piece_context = Context{1} << 32;
inline constexpr Context shared_context = piece_context + 1;
inline constexpr Context first_mpi_context = shared_context + 2;
inline constexpr Context last_context = (Context{1} << 40) - 1;

struct Label {
  static constexpr std::int32_t any = hal::Waiting::any;

  Context context;
  std::int32_t source;  ///< The sender's number in its group.
  std::int32_t tag;

  /// Whether a receive with this label takes a message with the label `sent`.
  [[nodiscard]] constexpr bool admits(const Label& sent) const {
    // Only `any` is negative, so its sign masks a difference out with no branch.
    const std::int32_t difference =
        ((source ^ sent.source) & ~(source >> 31)) | ((tag ^ sent.tag) & ~(tag >> 31));
    return ((context ^ sent.context) | static_cast<std::uint32_t>(difference)) == 0;
  }

  friend constexpr bool operator==(const Label&, const Label&) = default;
};

/// The info of a tagged message. The serial tells it from the sender's others, for a cancel.
struct WireLabel {
  WireLabel(const Label& label, std::uint32_t number)
      : context_low{hal::low_word(label.context)},
        context_high_and_source{hal::high_word(label.context) << 24 |
                                static_cast<std::uint32_t>(label.source)},
        tag{static_cast<std::uint32_t>(label.tag)},
        serial{number} {}

  [[nodiscard]] Label label() const {
    const std::uint32_t shared = context_high_and_source.get();
    return {hal::joined(shared >> 24, context_low.get()),
            static_cast<std::int32_t>(shared & 0xffffff), static_cast<std::int32_t>(tag.get())};
  }

  hal::WireWord context_low, context_high_and_source, tag, serial;
};

}  // namespace toroid::msg
