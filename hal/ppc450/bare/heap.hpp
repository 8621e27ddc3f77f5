// A first-fit allocator. Callers give sizes back, so only free memory holds any record.
#pragma once

#include <cstddef>

namespace toroid::hal::kernel {

class Heap {
 public:
  /// Aligned to `allocation_alignment`, or null.
  [[nodiscard]] void* take(std::size_t bytes);
  void give(void* memory, std::size_t bytes);

 private:
  struct Gap {
    Gap* next;  ///< In order of address.
    std::size_t bytes;

    [[nodiscard]] std::byte* end() { return reinterpret_cast<std::byte*>(this) + bytes; }
    void join_next();
  };

  Gap* first_ = nullptr;
};

}  // namespace toroid::hal::kernel
