#include "memory/storage.hpp"

#include "stack.hpp"

namespace toroid::msg {

void* take_memory(std::size_t bytes) { return Stack::current()->engine.pool().take(bytes); }
void give_memory(void* memory, std::size_t bytes) {
  Stack::current()->engine.pool().give(memory, bytes);
}

}  // namespace toroid::msg
