#include "memory/regions.hpp"

#include <bit>

#include "dma/counter.hpp"

namespace toroid::msg {

Region::Region(Rank owner, void* base, std::uint32_t bytes, dma::CounterId counter,
               std::uint16_t key)
    : owner_and_counter_{torus::index_of(owner) << 8 | static_cast<std::uint32_t>(counter)},
      key_and_base_high_{std::uint32_t{key} << 16 |
                         hal::high_word(reinterpret_cast<std::uintptr_t>(base))},
      base_low_{hal::low_word(reinterpret_cast<std::uintptr_t>(base))},
      bytes_{bytes} {}

std::byte* Region::base() const {
  const auto address =
      static_cast<std::uintptr_t>(hal::joined(key_and_base_high_.get() & 0xffff, base_low_.get()));
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

dma::Location Region::at(std::size_t offset) const {
  // Key 0 is the wide counter's alone.
  const std::uint64_t start = key() == 0 ? static_cast<std::uint64_t>(hal::bus_address(base())) : 0;
  return {counter(), key(), start + offset};
}

Regions::Regions(const Job& job)
    : job_{job}, last_key_{static_cast<std::uint16_t>(job.tuning.first_index)} {}

Region Regions::create(void* base, std::uint32_t bytes) {
  if (job_.paging.paged) {
    hal::pin(base, bytes);
  }
  if (free_ == 0) {
    hal::write_barrier();
    return {job_.rank, base, bytes, layout::wide_counter(job_.place.core), 0};
  }
  const auto index = static_cast<unsigned>(std::countr_zero(free_));
  const dma::CounterId id = layout::region_counter(job_.place.core, index);
  free_ &= ~(1U << index);
  last_key_ = static_cast<std::uint16_t>(last_key_ % UINT16_MAX + 1);
  keys_[index] = last_key_;
  for (const dma::Counter counter : {dma::Counter::injection(id), dma::Counter::reception(id)}) {
    counter.prepare();
    counter.open(hal::bus_address(base), bytes, last_key_, UINT32_MAX);
  }
  return {job_.rank, base, bytes, id, last_key_};
}

bool Regions::destroy(const Region& region) {
  if (region.owner() != job_.rank) {
    return false;
  }
  if (region.key() != 0) {
    const unsigned index = static_cast<unsigned>(region.counter()) -
                           static_cast<unsigned>(layout::region_counter(job_.place.core, 0));
    if (index >= layout::region_counters || keys_[index] != region.key()) {
      return false;
    }
    dma::Counter::injection(region.counter()).close();
    dma::Counter::reception(region.counter()).close();
    keys_[index] = 0;
    free_ |= 1U << index;
  }
  if (job_.paging.paged) {
    hal::unpin(region.base(), region.bytes());
  }
  return true;
}

}  // namespace toroid::msg
