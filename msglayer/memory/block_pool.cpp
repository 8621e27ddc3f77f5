#include "memory/block_pool.hpp"

#include "hal/hal.hpp"

namespace toroid::msg {

void* BlockPool::carve(std::size_t size) {
  constexpr std::size_t slab_bytes = 8192;
  if (size > slab_bytes / 8) {
    return hal::allocate(size);
  }
  if (size > slab_left_) {
    slab_ = static_cast<std::byte*>(hal::allocate(slab_bytes));
    slab_left_ = slab_bytes;
  }
  slab_left_ -= size;
  return slab_ + slab_left_;
}

}  // namespace toroid::msg
