// The simulated cost of software on the host, in cycles. docs/performance.md says how each was
// fixed.
#pragma once

#include <cstddef>
#include <cstdint>

namespace toroid::hal::cost {

inline constexpr std::int64_t block = 14;
inline constexpr std::int64_t copy_call = 2 * block;
/// Eight loads and eight stores move a line between memory and a window of the tree.
inline constexpr std::uint64_t line = 32;
/// Saving and restoring 32 integer and 32 floating-point registers, and a few more.
inline constexpr std::uint64_t interrupt_entry = 150;
inline constexpr std::uint64_t interrupt_return = 150;

[[nodiscard]] constexpr std::int64_t of_copy(std::size_t bytes) {
  return copy_call + static_cast<std::int64_t>((bytes + 7) / 8 * 4);
}

}  // namespace toroid::hal::cost
