// Copies between memory and a window of the tree.
#include "hal/hal.hpp"

namespace toroid::hal {
namespace {

/// Calls `move(device address, memory)` for each word. A line's loads and stores fill its tick, so
/// the loop is unrolled until its own cost hardly shows.
template <typename Byte, typename Move>
[[gnu::always_inline]] inline void for_each_window_word(RegisterAddress window, Byte* memory,
                                                        std::uint32_t lines, Move move) {
  const std::uint32_t device = abi::node_registers + static_cast<std::uint32_t>(window);
  const auto move_line = [&](Byte * line) __attribute__((always_inline)) {
#pragma GCC unroll 8
    for (std::uint32_t offset = 0; offset < sizeof(Line); offset += sizeof(std::uint32_t)) {
      move(device + offset, line + offset);
    }
  };
  for (; lines >= 8; lines -= 8, memory += 8 * sizeof(Line)) {
#pragma GCC unroll 8
    for (std::uint32_t line = 0; line < 8; ++line) {
      move_line(memory + line * sizeof(Line));
    }
  }
  for (; lines != 0; --lines, memory += sizeof(Line)) {
    move_line(memory);
  }
}

}  // namespace

void move_from_window(RegisterAddress window, void* to, std::uint32_t lines) {
  for_each_window_word(window, static_cast<std::byte*>(to), lines,
                       [](std::uint32_t device, std::byte* word) {
                         const std::uint32_t value = load_device(device);
                         __builtin_memcpy(word, &value, sizeof value);
                       });
}

void move_to_window(RegisterAddress window, const void* from, std::uint32_t lines) {
  for_each_window_word(window, static_cast<const std::byte*>(from), lines,
                       [](std::uint32_t device, const std::byte* word) {
                         std::uint32_t value = 0;
                         __builtin_memcpy(&value, word, sizeof value);
                         store_device(device, value);
                       });
}

}  // namespace toroid::hal
