// One rank's memory as its DMA engine sees it: the firmware's heap, and the program's pins.
// Addresses here are the host's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "machine/description.hpp"

namespace toroid::sim {

inline void* pointer_to(std::uint64_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

class RankMemory {
 public:
  explicit RankMemory(const Description& machine) : machine_{machine} {}

  [[nodiscard]] bool has_room_for(std::size_t bytes) const;
  void add_block(const void* memory, std::size_t bytes);
  /// Returns its size.
  std::size_t remove_block(const void* memory);
  [[nodiscard]] std::uint64_t in_use() const { return in_use_; }
  [[nodiscard]] std::uint64_t peak() const { return peak_; }

  void pin(const void* memory, std::size_t bytes);
  void unpin(const void* memory, std::size_t bytes);
  void drop_pins(const void* memory, std::size_t bytes);

  /// False if memory is paged and these bytes are neither the firmware's nor pinned.
  [[nodiscard]] bool admits(std::uint64_t address, std::size_t bytes);

  // With memory.hold_stores, the DMA engine reads a second copy of the heap, which catches up with
  // the core's at each write barrier.
  void publish_stores();
  [[nodiscard]] const void* as_dma_sees(std::uint64_t address);
  void note_dma_write(std::uint64_t address, std::span<const std::byte> data);

 private:
  struct Block {
    std::size_t bytes;
    std::vector<std::byte> published;
  };
  using Blocks = std::map<std::uint64_t, Block>;

  Blocks::iterator block_at(std::uint64_t address);
  std::span<std::byte> published_from(std::uint64_t address);

  const Description& machine_;
  std::uint64_t in_use_ = 0;
  std::uint64_t peak_ = 0;
  Blocks blocks_;
  std::multimap<std::uint64_t, std::uint64_t> pins_;  // from start to end
};

}  // namespace toroid::sim
