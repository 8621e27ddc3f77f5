// The vocabulary in which the hardware's interface is described. Firmware uses these objects
// directly; `toroid-registers` prints them as a SystemVerilog package and as the reference page.
#pragma once

#include <cstdint>
#include <span>

namespace toroid::hal {

/// A run of bits in one 32-bit word of a record.
struct Field {
  const char* name;
  unsigned word;
  unsigned shift;
  unsigned width;
  const char* meaning;

  [[nodiscard]] constexpr std::uint32_t limit() const { return UINT32_MAX >> (32 - width); }

  /// `value` must fit: the data path does not pay for a mask.
  [[nodiscard]] constexpr std::uint32_t pack(std::uint32_t value) const { return value << shift; }

  [[nodiscard]] constexpr std::uint32_t unpack(std::uint32_t whole) const {
    return (whole >> shift) & limit();
  }
};

/// Consecutive 32-bit words. In memory each word is big-endian.
struct Record {
  const char* name;
  unsigned words;
  std::span<const Field> fields;
  const char* meaning;
};

/// A size, or one value of an enumeration.
struct Constant {
  const char* name;
  std::uint32_t value;
  const char* meaning;

  // NOLINTNEXTLINE(google-explicit-constructor): a constant stands for its number.
  constexpr operator std::uint32_t() const { return value; }
};

struct Enumeration {
  const char* name;
  unsigned width;
  std::span<const Constant> values;
  const char* meaning;
};

/// A byte offset in a node's register space.
enum class RegisterAddress : std::uint32_t {};

}  // namespace toroid::hal
