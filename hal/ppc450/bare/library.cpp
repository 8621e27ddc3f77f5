// What GCC and the freestanding headers may call, besides the copies.
#include <cstddef>

#include "hal/hal.hpp"

extern "C" {

void abort() { toroid::hal::abort_job(1, "abort was called"); }

int memcmp(const void* left, const void* right, std::size_t bytes) {
  const auto* const first = static_cast<const unsigned char*>(left);
  const auto* const second = static_cast<const unsigned char*>(right);
  for (std::size_t index = 0; index < bytes; ++index) {
    if (first[index] != second[index]) {
      return first[index] - second[index];
    }
  }
  return 0;
}

std::size_t strlen(const char* text) {
  std::size_t length = 0;
  while (text[length] != '\0') {
    ++length;
  }
  return length;
}
}
