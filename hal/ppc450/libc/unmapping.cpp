// Where memory is paged, the kernel must hear of any that the program gives back, so that a
// registration cannot outlive it. The linker's --wrap sends the calls here, `delete`'s too.
#include <malloc.h>

#include "hal/hal.hpp"
#include "system_call.hpp"

namespace toroid::hal::kernel {
namespace {

UnmapHandler unmap_handler = nullptr;

void note_unmapping(const void* memory, std::size_t bytes) {
  if (unmap_handler != nullptr) {
    const InterruptMask mask;
    system_call(abi::Call::drop_pins, memory, bytes);
    unmap_handler(memory, bytes);
  }
}

void note_release(void* block) {
  if (unmap_handler != nullptr && block != nullptr) {
    note_unmapping(block, malloc_usable_size(block));
  }
}

}  // namespace

void set_unmap_handler(UnmapHandler handler) { unmap_handler = handler; }

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {
void __real_free(void* block);
void* __real_realloc(void* block, std::size_t bytes);
int __real_munmap(void* memory, std::size_t bytes);

void __wrap_free(void* block) {
  note_release(block);
  __real_free(block);
}

void* __wrap_realloc(void* block, std::size_t bytes) {
  note_release(block);
  return __real_realloc(block, bytes);
}

int __wrap_munmap(void* memory, std::size_t bytes) {
  note_unmapping(memory, bytes);
  return __real_munmap(memory, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace toroid::hal::kernel
