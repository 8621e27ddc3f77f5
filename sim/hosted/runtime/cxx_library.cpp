// The C++ library's standard streams and clocks. Each rank has its own formatting state too.
#include <chrono>
#include <cstdio>
#include <ext/stdio_sync_filebuf.h>
#include <new>
#include <ostream>

#include "runtime.hpp"

namespace toroid::runtime {

/// Room for a stream that is built before any constructor of the program's, and never destroyed.
template <typename Object>
struct Room {
  alignas(Object) std::byte bytes[sizeof(Object)];  // NOLINT(modernize-avoid-c-arrays)
};

Room<std::ostream> output_room __asm__("_ZSt4cout");
Room<std::ostream> error_room __asm__("_ZSt4cerr");
Room<std::ostream> log_room __asm__("_ZSt4clog");

namespace {

using Buffer = __gnu_cxx::stdio_sync_filebuf<char>;
Room<Buffer> output_buffer, error_buffer;

[[gnu::constructor(101)]] void open_streams() {
  auto* const errors = new (&error_buffer) Buffer{stderr};
  new (&output_room) std::ostream{new (&output_buffer) Buffer{stdout}};
  (new (&error_room) std::ostream{errors})->setf(std::ios::unitbuf);
  new (&log_room) std::ostream{errors};
}

}  // namespace
}  // namespace toroid::runtime

std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  return time_point{nanoseconds{toroid::runtime::elapsed_nanoseconds()}};
}

std::chrono::system_clock::time_point std::chrono::system_clock::now() noexcept {
  return time_point{nanoseconds{toroid::runtime::calendar_nanoseconds()}};
}
