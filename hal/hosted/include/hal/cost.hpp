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

/// A load and a store for each doubleword, or two stores.
[[nodiscard]] constexpr std::int64_t of_fill(std::size_t bytes) {
  return copy_call + static_cast<std::int64_t>((bytes + 7) / 8 * 4);
}

/// As hal/ppc450/copy.S does it: by words, unless both ends are aligned, or a long copy can make
/// them so.
[[nodiscard]] constexpr std::int64_t of_copy(std::uintptr_t to, std::uintptr_t from,
                                             std::size_t bytes) {
  constexpr std::size_t longest_run = 256;
  const std::uintptr_t misalignment = (bytes > longest_run ? to ^ from : to | from) % 8;
  return of_fill(misalignment != 0 && bytes > 8 ? 2 * bytes : bytes);
}

}  // namespace toroid::hal::cost
