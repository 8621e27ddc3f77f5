// Decodes the few PowerPC instructions that the emulator must understand for itself.
#pragma once

#include <cstdint>

namespace toroid::sim::ppc {

inline constexpr std::uint32_t instruction_bytes = 4;
inline constexpr std::uint32_t cycles_per_instruction = 2;

/// Those that the emulator must see: Unicorn's core lacks them, or knows nothing of time.
enum class Special : std::uint8_t {
  none,
  system_call,
  trap,
  poll,
  write_barrier,
  read_time_base_low,
  read_time_base_high,
  read_special,
  write_special,
  read_msr,
  write_msr,
  write_enable_immediate,
  return_from_interrupt,
};

class Instruction {
 public:
  explicit constexpr Instruction(std::uint32_t word) : word_{word} {}

  [[nodiscard]] constexpr std::uint32_t word() const { return word_; }
  [[nodiscard]] constexpr unsigned rt() const { return word_ >> 21 & 31; }
  [[nodiscard]] constexpr unsigned ra() const { return word_ >> 16 & 31; }
  [[nodiscard]] constexpr unsigned rb() const { return word_ >> 11 & 31; }
  [[nodiscard]] constexpr unsigned special_register() const { return rb() << 5 | ra(); }

  [[nodiscard]] Special special() const;

  /// How many instructions it counts as: load- and store-multiple cost one for each word.
  [[nodiscard]] unsigned weight() const;

 private:
  [[nodiscard]] constexpr unsigned opcode() const { return word_ >> 26; }
  [[nodiscard]] constexpr unsigned extended_opcode() const { return word_ >> 1 & 1023; }

  std::uint32_t word_;
};

}  // namespace toroid::sim::ppc
