// The memory behind one rank's hal::allocate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

namespace toroid::sim {

class FirmwareHeap {
 public:
  explicit FirmwareHeap(std::uint64_t limit) : limit_{limit} {}
  FirmwareHeap(const FirmwareHeap&) = delete;
  FirmwareHeap& operator=(const FirmwareHeap&) = delete;
  ~FirmwareHeap();

  /// Null past the limit.
  [[nodiscard]] void* allocate(std::size_t bytes);
  void release(void* memory);

  [[nodiscard]] std::uint64_t in_use() const { return in_use_; }
  [[nodiscard]] std::uint64_t peak() const { return peak_; }

 private:
  struct Block {
    void* allocation;
    std::size_t bytes;
  };

  std::uint64_t limit_;
  std::uint64_t in_use_ = 0;
  std::uint64_t peak_ = 0;
  std::map<std::uintptr_t, Block> blocks_;
};

}  // namespace toroid::sim
