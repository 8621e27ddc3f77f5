#include "os/host_memory.hpp"

#include <linux/mman.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "input/usage_error.hpp"

namespace toroid::sim {

void require_host_memory(std::uint64_t bytes, std::string_view what) {
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  const auto installed =
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::uint64_t available = std::min<std::uint64_t>(installed, address_space.rlim_cur);
  if (bytes > available) {
    constexpr double gib = 1U << 30;
    throw UsageError("{} needs about {:.1f} GiB of memory, and this computer allows {:.1f} GiB",
                     what, static_cast<double>(bytes) / gib, static_cast<double>(available) / gib);
  }
}

void release_zero_pages(void* object, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, object, bytes) == nullptr) {
    return;
  }
  auto* const end = static_cast<char*>(object) + bytes / page * page;
  auto* run = static_cast<char*>(object);
  for (char* next = run; next <= end; next += page) {
    if (next == end || *next != 0 || std::memcmp(next, next + 1, page - 1) != 0) {
      madvise(run, static_cast<std::size_t>(next - run), MADV_DONTNEED);
      run = next + page;
    }
  }
}

void use_huge_page_if_left(const void* previous, const void* next) {
  constexpr std::uintptr_t huge_page = 2 << 20;
  const auto page = reinterpret_cast<std::uintptr_t>(previous) / huge_page;
  if (previous != nullptr && page != reinterpret_cast<std::uintptr_t>(next) / huge_page) {
    // It is only a hint, so a refusal does not matter.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    madvise(reinterpret_cast<void*>(page * huge_page), huge_page, MADV_COLLAPSE);
  }
}

}  // namespace toroid::sim
