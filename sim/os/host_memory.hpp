#pragma once

#include <cstdint>
#include <string_view>

namespace toroid::sim {

/// Throws UsageError, naming `what`, if this computer cannot give a process that many bytes.
void require_host_memory(std::uint64_t bytes, std::string_view what);

/// Gives back the pages of an object on the heap that hold only zeroes. They read the same, and
/// take room again only when they are written.
void release_zero_pages(void* object, std::size_t bytes);

/// For large objects that are made one after another and read at every tick: once `next` is in
/// another huge page than `previous`, the host is asked to map that of `previous` as one.
void use_huge_page_if_left(const void* previous, const void* next);

inline constexpr std::size_t cache_line_bytes = 64;

template <std::size_t Bytes>
[[gnu::always_inline]] inline void prefetch_bytes(const void* start) {
#pragma GCC unroll 64
  for (std::size_t offset = 0; offset < Bytes; offset += cache_line_bytes) {
    __builtin_prefetch(static_cast<const char*>(start) + offset);
  }
}

}  // namespace toroid::sim
