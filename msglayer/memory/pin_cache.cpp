#include "memory/pin_cache.hpp"

#include <span>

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
  CachedBuffer* const buffer = pinned_.buffers.take([&](const CachedBuffer& each) {
    return bytes <= each.bytes &&
           address_of(memory) - address_of(each.memory) <= each.bytes - bytes;
  });
  if (buffer == nullptr) {
    return false;
  }
  pinned_.buffers.push_front(*buffer);
  ++buffer->borrowers;
  begin(loan, done, buffer, memory, bytes);
  return true;
}

void PinCache::lend_paged(Loan& loan, Completion& done, const void* memory, std::uint32_t bytes) {
  if (try_to_lend(loan, done, memory, bytes)) {
    return;
  }
  // This use needs a pin whatever happens, so the second such use keeps its pin.
  note_loss(memory, bytes, paging_.cycles_to_pin(bytes));
  if (!try_to_lend(loan, done, memory, bytes)) {
    hal::pin(memory, bytes);
    begin(loan, done, nullptr, memory, bytes);
  }
}

void PinCache::note_copy(const void* memory, std::uint32_t bytes) {
  // A load and a store for each 8 bytes, at 2 cycles an instruction.
  note_loss(memory, bytes, bytes / 2);
}

void PinCache::note_loss(const void* memory, std::uint32_t bytes, std::uint64_t cycles) {
  if (!enabled_) {
    return;
  }
  CachedBuffer* watched =
      watched_.buffers.take([&](const CachedBuffer& each) { return each.memory == memory; });
  if (watched != nullptr) {
    watched_.buffers.push_front(*watched);
  } else {
    watched = watched_.recycle();
    watched->memory = static_cast<const std::byte*>(memory);
    watched->cycles_lost = 0;
  }
  watched->bytes = bytes;
  watched->cycles_lost += cycles;
  if (watched->cycles_lost <= paging_.cycles_to_pin(bytes)) {
    return;
  }
  if (CachedBuffer* const buffer = pinned_.recycle()) {
    if (buffer->bytes != 0) {
      hal::unpin(buffer->memory, buffer->bytes);
    }
    hal::pin(memory, bytes);
    buffer->memory = watched->memory;
    buffer->bytes = bytes;
    watched->cycles_lost = 0;
  }
}

void PinCache::forget(const void* memory, std::size_t bytes) {
  for (List* const list : {&pinned_, &watched_}) {
    for (CachedBuffer& buffer : std::span{list->storage}.first(list->used)) {
      if (address_of(buffer.memory) < address_of(memory) + bytes &&
          address_of(memory) < address_of(buffer.memory) + buffer.bytes) {
        buffer.memory = nullptr;
        buffer.bytes = 0;
      }
    }
  }
}

CachedBuffer* PinCache::List::recycle() {
  CachedBuffer* chosen = nullptr;
  if (used < storage.size()) {
    chosen = &storage[used++];
  } else {
    for (CachedBuffer* each = &buffers.front(); each != nullptr; each = each->next) {
      chosen = each->borrowers == 0 ? each : chosen;
    }
    buffers.take([&](const CachedBuffer& each) { return &each == chosen; });
  }
  if (chosen != nullptr) {
    buffers.push_front(*chosen);
  }
  return chosen;
}

}  // namespace toroid::msg
