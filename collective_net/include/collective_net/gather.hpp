// An allgather: the OR of vectors that are 0 outside each member's own block, which is in place.
#pragma once

#include "collective_net/combine.hpp"

namespace toroid::tree {

class Gather final : Codec {
 public:
  Gather(void* all, std::size_t all_bytes, std::size_t own_offset, std::size_t own_bytes);

  Progress advance(const Port& port) { return combine_.advance(port, *this); }

 private:
  const void* encode(std::size_t first, std::uint32_t count, std::uint32_t* staging) override;
  void* landing(std::size_t first) override;
  void decode(std::size_t first, std::uint32_t count, std::uint32_t* results) override;

  std::byte* all_;
  std::size_t all_bytes_;
  std::size_t own_start_;
  std::size_t own_end_;
  Combine combine_;
};

}  // namespace toroid::tree
