#include "emulated/kernel/descriptors.hpp"

#include <unistd.h>

#include <cerrno>

namespace toroid::sim::ppc {

Descriptors::Descriptors() {
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    open_.emplace(standard, std::make_shared<const int>(standard));
  }
}

int Descriptors::on_host(std::uint32_t descriptor) const {
  const auto found = open_.find(descriptor);
  return found != open_.end() ? *found->second : -1;
}

std::int64_t Descriptors::adopt(int host_descriptor) {
  const std::uint32_t descriptor = lowest_free(0);
  open_[descriptor] = {new int{host_descriptor}, [](const int* last_use) {
                         ::close(*last_use);
                         delete last_use;
                       }};
  return descriptor;
}

std::int64_t Descriptors::copy_to_lowest(std::uint32_t descriptor, std::uint32_t least) {
  return copy(descriptor, lowest_free(least));
}

std::int64_t Descriptors::copy(std::uint32_t descriptor, std::uint32_t to) {
  if (!open_.contains(descriptor) || to > INT32_MAX) {
    return -EBADF;
  }
  open_[to] = open_.at(descriptor);
  return to;
}

std::int64_t Descriptors::close(std::uint32_t descriptor) {
  return open_.erase(descriptor) != 0 ? 0 : -EBADF;
}

std::uint32_t Descriptors::lowest_free(std::uint32_t least) const {
  while (open_.contains(least)) {
    ++least;
  }
  return least;
}

}  // namespace toroid::sim::ppc
