#include "memory/runs.hpp"

namespace toroid::msg {
namespace {

/// A copy of fixed length is a load and a store, where one of any length is a call.
template <std::size_t Bytes>
void copy_each(std::byte* to, std::ptrdiff_t to_step, const std::byte* from,
               std::ptrdiff_t from_step, std::size_t bytes, std::size_t count) {
  for (; count != 0; --count, to += to_step, from += from_step) {
    __builtin_memcpy(to, from, Bytes != 0 ? Bytes : bytes);
  }
}

void copy_runs(std::byte* to, std::ptrdiff_t to_step, const std::byte* from,
               std::ptrdiff_t from_step, std::size_t bytes, std::size_t count) {
  const auto copy = bytes == 8 ? copy_each<8> : bytes == 4 ? copy_each<4> : copy_each<0>;
  copy(to, to_step, from, from_step, bytes, count);
}

}  // namespace

std::byte* Runs::gather(std::byte* to) const {
  copy_runs(to, static_cast<std::ptrdiff_t>(bytes), start, stride, bytes, count);
  return to + bytes * count;
}

const std::byte* Runs::scatter(const std::byte* from) const {
  copy_runs(start, stride, from, static_cast<std::ptrdiff_t>(bytes), bytes, count);
  return from + bytes * count;
}

}  // namespace toroid::msg
