#include "hosted/firmware_heap.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "hal/kernel_types.hpp"

namespace toroid::sim {

FirmwareHeap::~FirmwareHeap() {
  for (const auto& [address, block] : blocks_) {
    std::free(block.allocation);
  }
}

void* FirmwareHeap::allocate(std::size_t bytes) {
  if (bytes > limit_ - in_use_) {
    return nullptr;
  }
  // calloc leaves fresh pages untouched, and most of a rank's rings are never used.
  std::size_t room = bytes + hal::allocation_alignment;
  void* const allocation = std::calloc(1, room);
  if (allocation == nullptr) {
    return nullptr;
  }
  void* memory = allocation;
  std::align(hal::allocation_alignment, bytes, memory, room);
  blocks_.emplace(reinterpret_cast<std::uintptr_t>(memory), Block{allocation, bytes});
  in_use_ += bytes;
  peak_ = std::max(peak_, in_use_);
  return memory;
}

void FirmwareHeap::release(void* memory) {
  const Block block = blocks_.extract(reinterpret_cast<std::uintptr_t>(memory)).mapped();
  in_use_ -= block.bytes;
  std::free(block.allocation);
}

}  // namespace toroid::sim
