// hal/ppc450/copy.S against plain loops, at every alignment and round every change of method.
#include <array>
#include <cstring>

#include "support/on_rank.hpp"

using namespace toroid::test;

namespace {

constexpr std::size_t margin = 16;
constexpr std::array<std::size_t, 22> lengths{0,  1,  2,   3,   4,   5,   7,   8,   9,   15,  16,
                                              17, 31, 128, 255, 256, 257, 271, 272, 399, 400, 529};

std::uint8_t pattern(std::size_t index) { return static_cast<std::uint8_t>(index % 251); }

/// After `act`, the bytes from `start` must be `expected`, and all others as they were.
template <typename Act, typename Expected>
void check(std::size_t start, std::size_t bytes, Act act, Expected expected) {
  alignas(8) static std::array<std::uint8_t, 2048> memory;
  const std::size_t used = 2 * (bytes + 2 * margin);
  for (std::size_t index = 0; index < used; ++index) {
    memory[index] = pattern(index);
  }
  RANK_CHECK(act(memory.data()) == &memory[start]);
  for (std::size_t index = 0; index < used; ++index) {
    RANK_CHECK(memory[index] == (index - start < bytes ? expected(index - start) : pattern(index)));
  }
}

[[gnu::noinline]] void check_move(void* (*move)(void*, const void*, std::size_t), std::size_t to,
                                  std::size_t from, std::size_t bytes) {
  check(
      to, bytes, [&](std::uint8_t* memory) { return move(memory + to, memory + from, bytes); },
      [&](std::size_t index) { return pattern(from + index); });
}

void copies() {
  for (const std::size_t bytes : lengths) {
    for (std::size_t to = 8; to < 16; ++to) {
      for (std::size_t gap = 1; gap <= 8; ++gap) {
        check_move(std::memcpy, to, to + bytes + gap, bytes);
        check_move(std::memmove, to, to + gap, bytes);
        check_move(std::memmove, to, to - gap, bytes);
      }
    }
  }
}

void fills() {
  void* (*volatile const set)(void*, int, std::size_t) = std::memset;
  for (const std::size_t bytes : lengths) {
    for (std::size_t to = 8; to < 16; ++to) {
      check(
          to, bytes, [&](std::uint8_t* memory) { return set(memory + to, 0x1fe, bytes); },
          [](std::size_t /*index*/) { return std::uint8_t{0xfe}; });
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv, {{"copies", copies}, {"fills", fills}});
}
