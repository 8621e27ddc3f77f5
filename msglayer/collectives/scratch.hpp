// Working memory for the length of one collective.
#pragma once

#include "memory/block_pool.hpp"

namespace toroid::msg {

class Scratch {
 public:
  Scratch(BlockPool& pool, std::size_t bytes) : pool_{pool}, bytes_{bytes} {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  ~Scratch() {
    if (memory_ != nullptr) {
      pool_.give(memory_, bytes_);
    }
  }

  /// Taken at first use, since many members of a group never need it.
  [[nodiscard]] std::byte* get() {
    if (memory_ == nullptr) {
      memory_ = static_cast<std::byte*>(pool_.take(bytes_));
    }
    return memory_;
  }

 private:
  BlockPool& pool_;
  std::size_t bytes_;
  std::byte* memory_ = nullptr;
};

}  // namespace toroid::msg
