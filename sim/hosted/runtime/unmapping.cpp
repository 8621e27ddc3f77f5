// Where memory is paged, the kernel must hear of any that the program gives back, so that a
// registration cannot outlive it. The linker's --wrap sends the calls here.
#include <malloc.h>

#include "runtime.hpp"

void toroid::runtime::note_release(void* block) {
  if (block != nullptr && kernel().personality().paging.paged) {
    kernel().unmapped(block, malloc_usable_size(block));
  }
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {
void __real_free(void* block);
void* __real_realloc(void* block, std::size_t bytes);
int __real_munmap(void* memory, std::size_t bytes);

void __wrap_free(void* block) {
  toroid::runtime::note_release(block);
  __real_free(block);
}

void* __wrap_realloc(void* block, std::size_t bytes) {
  toroid::runtime::note_release(block);
  return __real_realloc(block, bytes);
}

int __wrap_munmap(void* memory, std::size_t bytes) {
  toroid::runtime::kernel().unmapped(memory, bytes);
  return __real_munmap(memory, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
