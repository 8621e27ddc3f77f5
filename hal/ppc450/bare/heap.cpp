#include "heap.hpp"

#include <algorithm>
#include <new>

#include "hal/kernel_types.hpp"

namespace toroid::hal::kernel {
namespace {

std::size_t rounded(std::size_t bytes) {
  return ((std::max<std::size_t>(bytes, 1) - 1) | (allocation_alignment - 1)) + 1;
}

}  // namespace

void* Heap::take(std::size_t bytes) {
  for (Gap** link = &first_; *link != nullptr; link = &(*link)->next) {
    Gap& gap = **link;
    if (gap.bytes >= bytes) {
      gap.bytes -= rounded(bytes);
      if (gap.bytes == 0) {
        *link = gap.next;
      }
      return gap.end();
    }
  }
  return nullptr;
}

void Heap::give(void* memory, std::size_t bytes) {
  Gap* before = nullptr;
  Gap** link = &first_;
  for (; *link != nullptr && *link < memory; link = &before->next) {
    before = *link;
  }
  *link = new (memory) Gap{*link, rounded(bytes)};
  (*link)->join_next();
  if (before != nullptr) {
    before->join_next();
  }
}

void Heap::Gap::join_next() {
  if (reinterpret_cast<std::byte*>(next) == end()) {
    *this = {next->next, bytes + next->bytes};
  }
}

}  // namespace toroid::hal::kernel
