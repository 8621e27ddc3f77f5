#include "stack.hpp"

#include <new>

namespace toroid::msg {

Stack& Stack::start() {
  static_assert(alignof(Stack) <= hal::allocation_alignment);
  if (current() == nullptr) {
    hal::rank_state() = new (hal::allocate(sizeof(Stack))) Stack;
  }
  return *current();
}

}  // namespace toroid::msg
