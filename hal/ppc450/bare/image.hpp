// What image.ld lays out, and how any bare kernel starts it.
#pragma once

#include <cstddef>

// NOLINTBEGIN(modernize-avoid-c-arrays): image.ld gives their bounds.
extern "C" {
extern std::byte toroid_image[], toroid_zeroes[], toroid_zeroes_end[];
extern void (*const toroid_constructors[])(), (*const toroid_constructors_end[])();
// `main` cannot be called by that name from C++.
int program_main(int argc, char** argv) __asm__("main");
}
// NOLINTEND(modernize-avoid-c-arrays)

namespace toroid::hal::kernel {

inline void clear_zeroes() {
  __builtin_memset(toroid_zeroes, 0, static_cast<std::size_t>(toroid_zeroes_end - toroid_zeroes));
}

/// Returns the status of `main`.
inline int run_program(int argc, char** argv) {
  for (const auto* next = toroid_constructors; next != toroid_constructors_end; ++next) {
    (*next)();
  }
  return program_main(argc, argv);
}

}  // namespace toroid::hal::kernel
