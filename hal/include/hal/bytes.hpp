// Copies and byte order, with no hosted library.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace toroid::hal {

/// Either pointer may be null when there is nothing to copy.
inline void copy(void* to, const void* from, std::size_t bytes) {
  if (bytes != 0) {
    __builtin_memcpy(to, from, bytes);
  }
}

/// Whether all these numbers and pointers are zero. It takes one branch, where `&&` takes several.
template <typename... Values>
[[nodiscard]] bool all_zero(Values... values) {
  return ((std::uintptr_t)values | ...) == 0;  // NOLINT(modernize-avoid-c-style-cast): either cast.
}

/// A word as it lies in memory that hardware or another node reads: big-endian.
class WireWord {
 public:
  WireWord() = default;

  // NOLINTNEXTLINE(google-explicit-constructor): it stands for the number.
  constexpr WireWord(std::uint32_t value) : stored_{swapped(value)} {}

  [[nodiscard]] constexpr std::uint32_t get() const { return swapped(stored_); }
  [[nodiscard]] constexpr const std::uint32_t& stored() const { return stored_; }

 private:
  static constexpr std::uint32_t swapped(std::uint32_t word) {
    return std::endian::native == std::endian::big ? word : __builtin_bswap32(word);
  }

  std::uint32_t stored_;
};

[[nodiscard]] constexpr std::uint32_t high_word(std::uint64_t wide) {
  return static_cast<std::uint32_t>(wide >> 32);
}
[[nodiscard]] constexpr std::uint32_t low_word(std::uint64_t wide) {
  return static_cast<std::uint32_t>(wide);
}
[[nodiscard]] constexpr std::uint64_t joined(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32 | low;
}

/// The same for 64 bits, aligned as a word is.
class WireLong {
 public:
  WireLong() = default;

  // NOLINTNEXTLINE(google-explicit-constructor): it stands for the number.
  constexpr WireLong(std::uint64_t value) : high_{high_word(value)}, low_{low_word(value)} {}

  [[nodiscard]] constexpr std::uint64_t get() const { return joined(high_.get(), low_.get()); }

 private:
  WireWord high_, low_;
};

/// An address in the memory of one rank, which others only carry about.
class WirePointer {
 public:
  WirePointer() = default;
  explicit WirePointer(const void* pointer) : address_{reinterpret_cast<std::uintptr_t>(pointer)} {}

  template <typename Object>
  [[nodiscard]] Object* as() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<Object*>(static_cast<std::uintptr_t>(address_.get()));
  }

 private:
  WireLong address_;
};

}  // namespace toroid::hal
