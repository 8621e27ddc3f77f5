#include "collective_net/gather.hpp"

#include <algorithm>

#include "hal/bytes.hpp"

namespace toroid::tree {
namespace {

constexpr Codec::Batch zeroes{};

}  // namespace

[[gnu::cold]] Gather::Gather(void* all, std::size_t all_bytes, std::size_t own_offset,
                             std::size_t own_bytes)
    : all_{static_cast<std::byte*>(all)},
      all_bytes_{all_bytes},
      own_start_{own_offset},
      own_end_{own_offset + own_bytes} {
  combine_.start(hal::tree_op::bit_or, 1, words_for(all_bytes), false);
}

const void* Gather::encode(std::size_t first, std::uint32_t /*count*/, std::uint32_t* staging) {
  const std::size_t start = first * word_bytes;
  const std::size_t from = std::max(start, own_start_);
  const std::size_t to = std::min(start + batch_bytes, own_end_);
  if (from >= to) {
    return zeroes.data();
  }
  hal::copy(staging, zeroes.data(), batch_bytes);
  hal::copy(reinterpret_cast<std::byte*>(staging) + (from - start), all_ + from, to - from);
  return staging;
}

void* Gather::landing(std::size_t first) {
  return bytes_of_batch(all_bytes_, first) == batch_bytes ? all_ + first * word_bytes : nullptr;
}

void Gather::decode(std::size_t first, std::uint32_t /*count*/, std::uint32_t* results) {
  hal::copy(all_ + first * word_bytes, results, bytes_of_batch(all_bytes_, first));
}

}  // namespace toroid::tree
