#include "machine/host_memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "machine/usage_error.hpp"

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

}  // namespace toroid::sim
