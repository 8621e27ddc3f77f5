#include "memory.hpp"

#include "hal/hal.hpp"
#include "heap.hpp"

namespace toroid::hal::kernel {
namespace {

Heap heap;
std::size_t heap_bytes = 0;

}  // namespace

void set_heap(void* memory, std::size_t bytes) {
  heap_bytes = bytes;
  heap.give(memory, bytes);
}

void* allocate(std::size_t bytes) {
  const InterruptMask mask;
  void* const memory = heap.take(bytes);
  if (memory == nullptr) {
    hal::abort_job(1, "out of memory: the firmware needs %zu bytes more of a heap of %zu", bytes,
                   heap_bytes);
  }
  return __builtin_memset(memory, 0, bytes);
}

void release(void* memory, std::size_t bytes) {
  const InterruptMask mask;
  heap.give(memory, bytes);
}

// All of an image's RAM is always in the DMA engine's reach.
void pin(const void* /*memory*/, std::size_t /*bytes*/) {}
void unpin(const void* /*memory*/, std::size_t /*bytes*/) {}
void set_unmap_handler(UnmapHandler /*handler*/) {}

}  // namespace toroid::hal::kernel
