// Standard output and error, which go to the rank's console. libc's functions that use them
// without being told are replaced by the forms that are told.
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "runtime.hpp"

using toroid::runtime::kernel;

extern "C" {
FILE* stdout = nullptr;
FILE* stderr = nullptr;
}

namespace toroid::runtime {
namespace {

/// Another rank's fflush(NULL) may write a stream, so it remembers whose it is.
hal::HostKernel* owner = nullptr;

template <int Descriptor>
FILE* open_stream() {
  cookie_io_functions_t functions{};
  functions.write = [](void* /*cookie*/, const char* text, std::size_t bytes) {
    owner->print(Descriptor, text, bytes);
    return static_cast<ssize_t>(bytes);
  };
  FILE* const stream = fopencookie(nullptr, "w", functions);
  // The console gathers lines, and keeps the last words of a rank that crashes.
  std::setvbuf(stream, nullptr, _IONBF, 0);
  return stream;
}

}  // namespace

void open_standard_streams() {
  owner = &kernel();
  stdout = open_stream<STDOUT_FILENO>();
  stderr = open_stream<STDERR_FILENO>();
}

}  // namespace toroid::runtime

TOROID_STAND_IN ssize_t write(int descriptor, const void* data, std::size_t bytes) {
  if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) {
    return syscall(SYS_write, descriptor, data, bytes);
  }
  kernel().print(descriptor, static_cast<const char*>(data), bytes);
  return static_cast<ssize_t>(bytes);
}

TOROID_STAND_IN int fileno(FILE* stream) noexcept {
  if (stream == stdout || stream == stderr) {
    return stream == stdout ? STDOUT_FILENO : STDERR_FILENO;
  }
  return fileno_unlocked(stream);
}

/// libc cannot reopen a stream that has no file behind it.
TOROID_STAND_IN FILE* freopen(const char* path, const char* mode, FILE* stream) {
  if (stream != stdout && stream != stderr) {
    return freopen64(path, mode, stream);
  }
  FILE* const file = path != nullptr ? std::fopen(path, mode) : stream;
  if (file != nullptr) {
    std::fflush(stream);
    (stream == stdout ? stdout : stderr) = file;
  }
  return file;
}

TOROID_STAND_IN int vprintf(const char* format, std::va_list arguments) {
  return std::vfprintf(stdout, format, arguments);
}

TOROID_STAND_IN int printf(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const int written = vprintf(format, arguments);
  va_end(arguments);
  return written;
}

TOROID_STAND_IN int puts(const char* text) { return std::fprintf(stdout, "%s\n", text); }
TOROID_STAND_IN int putchar(int character) { return std::fputc(character, stdout); }
TOROID_STAND_IN int putchar_unlocked(int character) { return putchar(character); }

TOROID_STAND_IN void perror(const char* prefix) {
  const bool has_prefix = prefix != nullptr && *prefix != '\0';
  std::fprintf(stderr, "%s%s%m\n", has_prefix ? prefix : "", has_prefix ? ": " : "");
}
