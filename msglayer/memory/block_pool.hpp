// Memory that the stack takes and gives back as messages come and go. Blocks are powers of two and
// are kept for reuse, so the allocator is called only when demand passes its earlier peak.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <new>
#include <type_traits>

namespace toroid::msg {

class BlockPool {
 public:
  static constexpr std::size_t smallest_block = 32;

  [[nodiscard]] static constexpr std::size_t block_size(std::size_t bytes) {
    return smallest_block << class_of(bytes);
  }

  [[nodiscard]] void* take(std::size_t bytes) {
    Free*& first = free_[class_of(bytes)];
    if (first == nullptr) [[unlikely]] {
      return carve(block_size(bytes));
    }
    Free* const block = first;
    first = block->next;
    return block;
  }

  void give(void* block, std::size_t bytes) {
    Free*& first = free_[class_of(bytes)];
    first = new (block) Free{first};
  }

  /// Members with no initialiser of their own are left unset.
  template <typename Object>
  [[nodiscard]] Object& make() {
    return *new (take(sizeof(Object))) Object;
  }

  template <typename Object>
  void discard(Object& object) {
    static_assert(std::is_trivially_destructible_v<Object>);
    give(&object, sizeof(Object));
  }

 private:
  struct Free {
    Free* next;
  };

  [[nodiscard]] static constexpr unsigned class_of(std::size_t bytes) {
    return static_cast<unsigned>(
        std::bit_width((std::max(bytes, smallest_block) - 1) / smallest_block));
  }

  void* carve(std::size_t size);

  std::array<Free*, 8 * sizeof(std::size_t)> free_{};
  std::byte* slab_ = nullptr;
  std::size_t slab_left_ = 0;
};

}  // namespace toroid::msg
