// One rank's RAM. From the bottom it holds code, data, the break, free memory, what has been taken
// from the top of that, a guard, the stack and the boot block. A bus address is a core's address.
#pragma once

#include <boost/icl/interval_set.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "emulated/cpu/cpu.hpp"

namespace toroid::sim::ppc {

class AddressSpace {
 public:
  /// `image_file` holds `executable.image()`. Ranks share its pages until they write to them.
  AddressSpace(Cpu& cpu, const Executable& executable, int image_file, std::uint64_t stack_bytes);

  [[nodiscard]] std::byte* on_host(std::uint32_t address) const { return origin_.get() + address; }
  [[nodiscard]] std::uint32_t address_of(const void* memory) const {
    return static_cast<std::uint32_t>(static_cast<const std::byte*>(memory) - origin_.get());
  }

  [[nodiscard]] bool can_read(std::uint64_t address, std::uint64_t bytes) const {
    return code_.holds(address, bytes) || can_write(address, bytes);
  }
  [[nodiscard]] bool can_write(std::uint64_t address, std::uint64_t bytes) const;
  [[nodiscard]] bool is_in_guard(std::uint32_t address) const {
    return Extent{heap_.end, stack_.start}.holds(address);
  }

  /// Everything between the data and the guard.
  [[nodiscard]] Extent heap() const { return heap_; }

  /// The highest free memory that fits, zeroed.
  [[nodiscard]] std::optional<Extent> take(std::uint64_t bytes, std::uint32_t alignment);
  /// False unless it is all free.
  [[nodiscard]] bool take(Extent extent);
  /// Whatever of it lies in the heap.
  void give_back(Extent extent);
  void zero(Extent extent);

 private:
  using Ranges = boost::icl::interval_set<std::uint32_t, std::less,
                                          boost::icl::right_open_interval<std::uint32_t>>;
  struct Unmap {
    void operator()(std::byte* origin) const;
  };

  void show_to_core(Extent extent);

  Cpu& cpu_;
  std::unique_ptr<std::byte, Unmap> origin_;
  Extent code_;
  Extent data_;
  Extent heap_;
  Extent stack_;   // with the boot block
  Extent unseen_;  // the middle of the heap, where the core faults
  Ranges free_;
};

}  // namespace toroid::sim::ppc
