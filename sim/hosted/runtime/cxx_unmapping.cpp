// As unmapping.cpp, for `delete` and `delete[]` with and without a size.
#include "runtime.hpp"

using toroid::runtime::note_release;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {
void __real__ZdlPv(void* block);
void __real__ZdaPv(void* block);
void __real__ZdlPvm(void* block, std::size_t bytes);
void __real__ZdaPvm(void* block, std::size_t bytes);

void __wrap__ZdlPv(void* block) {
  note_release(block);
  __real__ZdlPv(block);
}

void __wrap__ZdaPv(void* block) {
  note_release(block);
  __real__ZdaPv(block);
}

void __wrap__ZdlPvm(void* block, std::size_t bytes) {
  toroid::runtime::kernel().unmapped(block, bytes);
  __real__ZdlPvm(block, bytes);
}

void __wrap__ZdaPvm(void* block, std::size_t bytes) {
  toroid::runtime::kernel().unmapped(block, bytes);
  __real__ZdaPvm(block, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
