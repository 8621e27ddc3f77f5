// A rank's start and end.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "runtime.hpp"

// `main` cannot be called by that name from C++.
extern "C" int program_main(int argc, char** argv, char** environment) __asm__("main");

namespace toroid::runtime {
namespace {

struct ExitHandler {
  ExitHandler* earlier;
  void (*function)(void*);
  void* argument;
};

ExitHandler* last_handler = nullptr;
const hal::HostStart* started_with = nullptr;
std::size_t destructors_left = 0;

}  // namespace
}  // namespace toroid::runtime

using namespace toroid::runtime;  // NOLINT(google-build-using-namespace): the rest must be global.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): libc's and GCC's names.

/// GCC calls this at each basic block of the program.
extern "C" [[gnu::visibility("hidden")]] void __sanitizer_cov_trace_pc() {
  toroid::hal::HostRank& rank = toroid::hal::host_rank;
  ++rank.program_blocks;
  rank.budget -= toroid::hal::cost::block;
  if (rank.budget < 0) [[unlikely]] {
    rank.kernel->budget_spent();
  }
}

TOROID_STAND_IN int __cxa_atexit(void (*function)(void*), void* argument,
                                 void* /*module*/) noexcept {
  auto* const handler = static_cast<ExitHandler*>(std::malloc(sizeof(ExitHandler)));
  if (handler == nullptr) {
    return -1;
  }
  *handler = {last_handler, function, argument};
  last_handler = handler;
  return 0;
}

/// A rank is one thread, which ends when it exits.
TOROID_STAND_IN int __cxa_thread_atexit(void (*function)(void*), void* argument,
                                        void* module) noexcept {
  return __cxa_atexit(function, argument, module);
}

TOROID_STAND_IN int atexit(void (*function)()) noexcept {
  return __cxa_atexit([](void* plain) { reinterpret_cast<void (*)()>(plain)(); },
                      reinterpret_cast<void*>(function), nullptr);
}

TOROID_STAND_IN void _exit(int status) {
  kernel().exit(status);
  __builtin_unreachable();
}

TOROID_STAND_IN void _Exit(int status) noexcept { _exit(status); }
TOROID_STAND_IN void quick_exit(int status) noexcept { _exit(status); }

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

TOROID_STAND_IN void exit(int status) noexcept {
  while (last_handler != nullptr) {
    const ExitHandler handler = *last_handler;
    std::free(last_handler);
    last_handler = handler.earlier;
    handler.function(handler.argument);
  }
  while (destructors_left > 0) {
    started_with->destructors[--destructors_left]();
  }
  std::fflush(stdout);
  std::fflush(stderr);
  _exit(status);
}

void toroid_rank_start_1(const toroid::hal::HostStart& start) {
  started_with = &start;
  destructors_left = start.destructor_count;
  open_standard_streams();
  for (std::size_t index = 0; index < start.constructor_count; ++index) {
    start.constructors[index](start.argc, start.argv, environ);
  }
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it is the rank's own.
  exit(program_main(start.argc, start.argv, environ));
}
