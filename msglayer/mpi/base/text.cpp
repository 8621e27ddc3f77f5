#include "mpi/base/text.hpp"

#include "hal/bytes.hpp"

namespace toroid::mpi {
namespace {

std::size_t length_within(const char* text, std::size_t room) {
  std::size_t length = 0;
  while (text != nullptr && length + 1 < room && text[length] != '\0') {
    ++length;
  }
  return length;
}

}  // namespace

bool same_text(const char* a, const char* b) {
  for (; *a == *b && *a != '\0'; ++a, ++b) {
  }
  return *a == *b;
}

msg::Array<char> copy_text(const char* text, std::size_t room) {
  msg::Array<char> copy{length_within(text, room) + 1};
  write_text(text, copy.data(), copy.size());
  return copy;
}

int write_text(const char* text, char* to, std::size_t room) {
  const std::size_t length = length_within(text, room);
  hal::copy(to, text, length);
  to[length] = '\0';
  return static_cast<int>(length);
}

}  // namespace toroid::mpi
