#include "stack.hpp"

#include <new>

namespace toroid::msg {

Stack& Stack::start() {
  static_assert(alignof(Stack) <= hal::allocation_alignment);
  if (current() == nullptr) {
    hal::rank_state() = new (hal::allocate(sizeof(Stack))) Stack;
    if (current()->engine.job().paging.paged) {
      hal::set_unmap_handler([](const void* memory, std::size_t bytes) {
        current()->engine.pins().forget(memory, bytes);
      });
    }
  }
  return *current();
}

}  // namespace toroid::msg
