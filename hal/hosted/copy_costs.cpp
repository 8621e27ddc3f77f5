// libc's copies and fills have no basic blocks that the clock can count, so they pay by the byte.
// The linker's --wrap sends calls here.
#include <cstddef>
#include <cstring>

#include "hal/host.hpp"

namespace {

void charge(std::size_t bytes) {
  toroid::hal::host_rank.budget -= toroid::hal::cost::of_fill(bytes);
}

void charge(const void* to, const void* from, std::size_t bytes) {
  toroid::hal::host_rank.budget -= toroid::hal::cost::of_copy(
      reinterpret_cast<std::uintptr_t>(to), reinterpret_cast<std::uintptr_t>(from), bytes);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
#pragma GCC visibility push(default)
extern "C" {
void* __real_memcpy(void* to, const void* from, std::size_t bytes);
void* __real_memmove(void* to, const void* from, std::size_t bytes);
void* __real_memset(void* to, int value, std::size_t bytes);
char* __real_strncpy(char* to, const char* from, std::size_t bytes);
}
#pragma GCC visibility pop

#pragma GCC visibility push(hidden)
extern "C" {

void* __wrap_memcpy(void* to, const void* from, std::size_t bytes) {
  charge(to, from, bytes);
  return __real_memcpy(to, from, bytes);
}

void* __wrap_memmove(void* to, const void* from, std::size_t bytes) {
  charge(to, from, bytes);
  return __real_memmove(to, from, bytes);
}

void* __wrap_memset(void* to, int value, std::size_t bytes) {
  charge(bytes);
  return __real_memset(to, value, bytes);
}

char* __wrap_strcpy(char* to, const char* from) {
  return static_cast<char*>(__wrap_memcpy(to, from, std::strlen(from) + 1));
}

char* __wrap_strncpy(char* to, const char* from, std::size_t bytes) {
  charge(bytes);
  return __real_strncpy(to, from, bytes);
}

void __wrap_bcopy(const void* from, void* to, std::size_t bytes) {
  __wrap_memmove(to, from, bytes);
}
void __wrap_bzero(void* to, std::size_t bytes) { __wrap_memset(to, 0, bytes); }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
