// The break and mappings. As on the real machine, no page's protection ever changes.
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "emulated/kernel/libc_core.hpp"

namespace toroid::sim::ppc {
namespace {

Extent pages_from(std::uint32_t start, std::uint32_t bytes) {
  return {start, static_cast<std::uint32_t>(
                     std::min<std::uint64_t>(start + rounded_up(bytes, page_bytes), UINT32_MAX))};
}

}  // namespace

LibcCore::Result LibcCore::move_break(std::uint32_t wanted) {
  if (space().heap().holds(wanted, 0) && (wanted <= break_ || space().take({break_, wanted}))) {
    space().give_back({wanted, break_});
    break_ = wanted;
  }
  return break_;
}

LibcCore::Result LibcCore::map_memory(const Arguments& arguments) {
  const auto [address, bytes, protection, flags, descriptor, first_page] = arguments;
  const bool has_file = (flags & MAP_ANONYMOUS) == 0;
  if (bytes == 0 || (flags & MAP_FIXED) != 0) {
    return -EINVAL;
  }
  // A mapping of a file is a copy, so stores to it could not reach the file.
  if (has_file && (flags & MAP_SHARED) != 0 && (protection & PROT_WRITE) != 0) {
    return -ENODEV;
  }
  const auto pages = space().take(bytes, page_bytes);
  if (!pages) {
    return -ENOMEM;
  }
  if (has_file && pread(descriptors_.on_host(descriptor), space().on_host(pages->start), bytes,
                        off_t{first_page} * page_bytes) < 0) {
    const int error = errno;
    space().give_back(*pages);
    return -error;
  }
  return pages->start;
}

LibcCore::Servers LibcCore::memory_calls() {
  using Words = const Arguments&;
  return {
      {"brk", [](LibcCore& core, Words words) { return core.move_break(words[0]); }},
      {"mmap2", [](LibcCore& core, Words words) { return core.map_memory(words); }},
      {"munmap",
       [](LibcCore& core, Words words) -> Result {
         if (words[0] % page_bytes != 0 || words[1] == 0) {
           return -EINVAL;
         }
         core.space().give_back(pages_from(words[0], words[1]));
         return 0;
       }},
      // realloc then copies, and pays for it.
      {"mremap", [](LibcCore&, Words) -> Result { return -ENOMEM; }},
      {"mprotect", [](LibcCore&, Words) -> Result { return 0; }},
      {"madvise",
       [](LibcCore& core, Words words) -> Result {
         const Extent pages = pages_from(words[0], words[1]);
         if (words[2] == MADV_DONTNEED && core.space().can_write(pages.start, pages.bytes())) {
           core.space().zero(pages);
         }
         return 0;
       }},
  };
}

}  // namespace toroid::sim::ppc
