// Memory that other ranks may put to and get from.
#pragma once

#include "core/job.hpp"
#include "core/resources/layout.hpp"
#include "dma/descriptor.hpp"
#include "hal/bytes.hpp"

namespace toroid::msg {

/// A handle that means the same on every rank, and survives a copy of its bytes.
class Region {
 public:
  Region() = default;
  Region(Rank owner, void* base, std::uint32_t bytes, dma::CounterId counter, std::uint16_t key);

  [[nodiscard]] Rank owner() const { return Rank{owner_and_counter_.get() >> 8}; }
  [[nodiscard]] dma::CounterId counter() const {
    return static_cast<dma::CounterId>(owner_and_counter_.get() & 0xff);
  }
  [[nodiscard]] std::uint16_t key() const {
    return static_cast<std::uint16_t>(key_and_base_high_.get() >> 16);
  }
  [[nodiscard]] std::uint32_t bytes() const { return bytes_.get(); }

  /// An address in the owner's memory.
  [[nodiscard]] std::byte* base() const;

  [[nodiscard]] bool holds(std::size_t offset, std::size_t length) const {
    return offset <= bytes() && length <= bytes() - offset;
  }

  /// How the owner's DMA engine finds a byte of it.
  [[nodiscard]] dma::Location at(std::size_t offset) const;

 private:
  hal::WireWord owner_and_counter_, key_and_base_high_, base_low_, bytes_;
};

/// While counters last, each region has its own, and the hardware turns away a transfer that is out
/// of bounds or comes after its release. Further regions share the counter that is open on the bus.
class Regions {
 public:
  explicit Regions(const Job& job);

  [[nodiscard]] Region create(void* base, std::uint32_t bytes);

  /// False if this rank does not hold such a region.
  [[nodiscard]] bool destroy(const Region& region);

 private:
  const Job& job_;
  std::uint32_t free_ = (1U << layout::region_counters) - 1;
  std::uint16_t last_key_;
  std::array<std::uint16_t, hal::size::counters> keys_{};
};

}  // namespace toroid::msg
