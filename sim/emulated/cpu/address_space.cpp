#include "emulated/cpu/address_space.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "input/usage_error.hpp"

namespace toroid::sim::ppc {
namespace {

constexpr std::uint32_t guard_bytes = 1 << 20;

std::byte* map(void* where, std::size_t bytes, int flags, int file) {
  void* const memory =
      mmap(where, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE | flags, file, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot make a rank's memory");
  }
  return static_cast<std::byte*>(memory);
}

}  // namespace

void AddressSpace::Unmap::operator()(std::byte* origin) const { munmap(origin, hal::abi::ram_end); }

AddressSpace::AddressSpace(Cpu& cpu, const Executable& executable, int image_file,
                           std::uint64_t stack_bytes)
    : cpu_{cpu},
      origin_{map(nullptr, hal::abi::ram_end, MAP_ANONYMOUS, -1)},
      code_{executable.code()},
      data_{executable.data()} {
  const std::uint64_t stack_pages = rounded_up(stack_bytes, page_bytes);
  if (data_.end + stack_pages + guard_bytes >= hal::abi::boot_block_address) {
    throw UsageError(
        "cannot run {}: its data and a stack of {} KiB (kernel.stack_kib) do not fit in 2 GiB",
        executable.path(), stack_bytes >> 10);
  }
  stack_ = {static_cast<std::uint32_t>(hal::abi::boot_block_address - stack_pages),
            hal::abi::ram_end};
  heap_ = unseen_ = {data_.end, stack_.start - guard_bytes};
  free_.add({heap_.start, heap_.end});

  struct stat image {};
  fstat(image_file, &image);
  map(on_host(code_.start), static_cast<std::size_t>(image.st_size), MAP_FIXED, image_file);
  cpu.map_memory(code_, on_host(code_.start), false);
  cpu.map_memory(data_, on_host(data_.start), true);
  cpu.map_memory(stack_, on_host(stack_.start), true);
}

bool AddressSpace::can_write(std::uint64_t address, std::uint64_t bytes) const {
  if (bytes == 0 || stack_.holds(address, bytes)) {
    return true;
  }
  const auto start = static_cast<std::uint32_t>(address);
  return Extent{data_.start, heap_.end}.holds(address, bytes) &&
         free_.find({start, static_cast<std::uint32_t>(start + bytes)}) == free_.end();
}

std::optional<Extent> AddressSpace::take(std::uint64_t bytes, std::uint32_t alignment) {
  const std::uint64_t rounded = rounded_up(std::max<std::uint64_t>(bytes, 1), alignment);
  // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot read this library's views.
  for (auto gap = free_.rbegin(); gap != free_.rend(); ++gap) {
    const std::uint32_t end = gap->upper() / alignment * alignment;
    if (gap->lower() + rounded <= end) {
      const Extent extent{static_cast<std::uint32_t>(end - rounded), end};
      return take(extent) ? std::optional{extent} : std::nullopt;
    }
  }
  return std::nullopt;
}

bool AddressSpace::take(Extent extent) {
  const Ranges::interval_type range{extent.start, extent.end};
  if (!boost::icl::contains(free_, range)) {
    return false;
  }
  free_.subtract(range);
  show_to_core(extent);
  return true;
}

void AddressSpace::show_to_core(Extent extent) {
  if (extent.end <= unseen_.start || extent.start >= unseen_.end) {
    return;
  }
  // Unicorn slows with the number of regions, so each is a good part of all those before it.
  const std::uint32_t step = (1 << 20) + (heap_.bytes() - unseen_.bytes()) / 4;
  const std::uint32_t from_below = extent.end - unseen_.start;
  const std::uint32_t from_above = unseen_.end - extent.start;
  const auto bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(
      rounded_up(std::max(std::min(from_below, from_above), step), page_bytes), unseen_.bytes()));
  const std::uint32_t start = from_below < from_above
                                  ? std::exchange(unseen_.start, unseen_.start + bytes)
                                  : unseen_.end -= bytes;
  cpu_.map_memory({start, start + bytes}, on_host(start), true);
}

void AddressSpace::give_back(Extent extent) {
  extent = {std::max(extent.start, heap_.start), std::min(extent.end, heap_.end)};
  if (extent.start < extent.end) {
    zero(extent);
    free_.add({extent.start, extent.end});
  }
}

void AddressSpace::zero(Extent extent) {
  const Extent pages{static_cast<std::uint32_t>(rounded_up(extent.start, page_bytes)),
                     extent.end / page_bytes * page_bytes};
  if (pages.start < pages.end && heap_.holds(pages.start, pages.bytes()) &&
      madvise(on_host(pages.start), pages.bytes(), MADV_DONTNEED) == 0) {
    std::memset(on_host(extent.start), 0, pages.start - extent.start);
    std::memset(on_host(pages.end), 0, extent.end - pages.end);
  } else {
    std::memset(on_host(extent.start), 0, extent.bytes());
  }
}

}  // namespace toroid::sim::ppc
