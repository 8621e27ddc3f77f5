#include "kernel/rank_memory.hpp"

#include <algorithm>
#include <cstring>

namespace toroid::sim {
namespace {

std::uint64_t address_of(const void* memory) { return reinterpret_cast<std::uintptr_t>(memory); }

}  // namespace

bool RankMemory::has_room_for(std::size_t bytes) const {
  return bytes <= (std::uint64_t{machine_.firmware_heap_kib} << 10) - in_use_;
}

void RankMemory::add_block(const void* memory, std::size_t bytes) {
  blocks_.emplace(address_of(memory),
                  Block{bytes, std::vector<std::byte>(machine_.hold_stores ? bytes : 0)});
  in_use_ += bytes;
  peak_ = std::max(peak_, in_use_);
}

std::size_t RankMemory::remove_block(const void* memory) {
  const std::size_t bytes = blocks_.extract(address_of(memory)).mapped().bytes;
  in_use_ -= bytes;
  return bytes;
}

void RankMemory::pin(const void* memory, std::size_t bytes) {
  pins_.emplace(address_of(memory), address_of(memory) + bytes);
}

void RankMemory::unpin(const void* memory, std::size_t bytes) {
  const auto [first, last] = pins_.equal_range(address_of(memory));
  const auto pin = std::find_if(
      first, last, [&](const auto& each) { return each.second - each.first == bytes; });
  if (pin != last) {
    pins_.erase(pin);
  }
}

void RankMemory::drop_pins(const void* memory, std::size_t bytes) {
  std::erase_if(pins_, [&](const auto& pin) {
    return pin.first < address_of(memory) + bytes && address_of(memory) < pin.second;
  });
}

bool RankMemory::admits(std::uint64_t address, std::size_t bytes) {
  if (!machine_.paging.paged || bytes == 0) {
    return true;
  }
  const auto block = block_at(address);
  return (block != blocks_.end() && address + bytes <= block->first + block->second.bytes) ||
         std::any_of(std::make_reverse_iterator(pins_.upper_bound(address)), pins_.rend(),
                     [&](const auto& pin) { return address + bytes <= pin.second; });
}

void RankMemory::publish_stores() {
  if (machine_.hold_stores) {
    for (auto& [address, block] : blocks_) {
      std::memcpy(block.published.data(), pointer_to(address), block.bytes);
    }
  }
}

const void* RankMemory::as_dma_sees(std::uint64_t address) {
  const std::span<const std::byte> published = published_from(address);
  return published.empty() ? pointer_to(address) : published.data();
}

void RankMemory::note_dma_write(std::uint64_t address, std::span<const std::byte> data) {
  const std::span<std::byte> published = published_from(address);
  std::ranges::copy(data.first(std::min(data.size(), published.size())), published.begin());
}

RankMemory::Blocks::iterator RankMemory::block_at(std::uint64_t address) {
  auto block = blocks_.upper_bound(address);
  if (block == blocks_.begin()) {
    return blocks_.end();
  }
  --block;
  return address - block->first < block->second.bytes ? block : blocks_.end();
}

std::span<std::byte> RankMemory::published_from(std::uint64_t address) {
  const auto block = machine_.hold_stores ? block_at(address) : blocks_.end();
  return block == blocks_.end()
             ? std::span<std::byte>{}
             : std::span{block->second.published}.subspan(address - block->first);
}

}  // namespace toroid::sim
