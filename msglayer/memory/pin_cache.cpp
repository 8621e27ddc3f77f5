#include "memory/pin_cache.hpp"

#include <algorithm>

#include "hal/hal.hpp"

namespace toroid::msg {
namespace {

std::uintptr_t address_of(const void* memory) { return reinterpret_cast<std::uintptr_t>(memory); }

void begin(Loan& loan, Completion& done, CachedBuffer* cached, const void* memory,
           std::uint32_t bytes) {
  loan = {done, cached, memory, bytes};
  done = completion_of<&Loan::end>(loan);
}

}  // namespace

void Loan::end() {
  if (cached != nullptr) {
    --cached->borrowers;
  } else {
    hal::unpin(memory, bytes);
  }
  then();
}

PinCache::PinCache(const hal::Paging& paging, bool enabled) : paging_{paging}, enabled_{enabled} {}

bool PinCache::try_to_lend(Loan& loan, Completion& done, const void* memory, std::uint32_t bytes) {
  CachedBuffer* const buffer = pinned_.take([&](const CachedBuffer& each) {
    return bytes <= each.bytes &&
           address_of(memory) - address_of(each.memory) <= each.bytes - bytes;
  });
  if (buffer == nullptr) {
    return false;
  }
  pinned_.push_front(*buffer);
  ++buffer->borrowers;
  begin(loan, done, buffer, memory, bytes);
  return true;
}

void PinCache::lend_paged(Loan& loan, Completion& done, const void* memory, std::uint32_t bytes) {
  if (try_to_lend(loan, done, memory, bytes)) {
    return;
  }
  // This use needs a pin whatever happens, so the second such use keeps its pin.
  if (!note_loss(memory, bytes, paging_.cycles_to_pin(bytes)) ||
      !try_to_lend(loan, done, memory, bytes)) {
    hal::pin(memory, bytes);
    begin(loan, done, nullptr, memory, bytes);
  }
}

void PinCache::note_copy(const void* memory, std::uint32_t bytes) {
  // A load and a store for each 8 bytes, at 2 cycles an instruction.
  note_loss(memory, bytes, bytes / 2);
}

bool PinCache::note_loss(const void* memory, std::uint32_t bytes, std::uint64_t cycles) {
  if (!enabled_) {
    return false;
  }
  auto* const candidate = std::ranges::find(candidates_, memory, &Candidate::memory);
  if (candidate == candidates_.end()) {
    add_candidate(memory, cycles);
    return false;
  }
  candidate->used_again = true;
  candidate->cycles_lost += cycles;
  CachedBuffer* const buffer =
      candidate->cycles_lost > paging_.cycles_to_pin(bytes) ? recycle() : nullptr;
  if (buffer == nullptr) {
    return false;
  }
  hal::pin(memory, bytes);
  *buffer = {nullptr, static_cast<const std::byte*>(memory), bytes, 0};
  pinned_.push_front(*buffer);
  *candidate = {};
  return true;
}

void PinCache::add_candidate(const void* memory, std::uint64_t cycles_lost) {
  // A stream of buffers that are used once must not push out one that is used often.
  for (;;) {
    Candidate& stalest = candidates_[next_candidate_++ % list_length];
    if (!std::exchange(stalest.used_again, false)) {
      stalest = {memory, cycles_lost, false};
      return;
    }
  }
}

void PinCache::forget(const void* memory, std::size_t bytes) {
  while (CachedBuffer* const buffer = pinned_.take([&](const CachedBuffer& each) {
    return address_of(each.memory) < address_of(memory) + bytes &&
           address_of(memory) < address_of(each.memory) + each.bytes;
  })) {
    buffer->bytes = 0;
  }
  for (Candidate& candidate : candidates_) {
    if (address_of(candidate.memory) - address_of(memory) < bytes) {
      candidate = {};
    }
  }
}

CachedBuffer* PinCache::recycle() {
  for (CachedBuffer& each : storage_) {
    if (each.bytes == 0 && each.borrowers == 0) {
      return &each;
    }
  }
  CachedBuffer* stalest = nullptr;
  for (CachedBuffer* each = pinned_.first(); each != nullptr; each = each->next) {
    stalest = each->borrowers == 0 ? each : stalest;
  }
  if (stalest != nullptr) {
    pinned_.take([&](const CachedBuffer& each) { return &each == stalest; });
    hal::unpin(stalest->memory, stalest->bytes);
  }
  return stalest;
}

}  // namespace toroid::msg
