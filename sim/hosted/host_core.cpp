#include "hosted/host_core.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>

namespace toroid::sim {

void HostCore::resume(Tick now) {
  {
    const CrashGuard guard{*this};
    KernelCore::resume(now);
  }
  if (crash_) {
    fail(describe(*crash_), 128 + crash_->signal);
  }
}

void* HostCore::take_memory(std::size_t bytes) {
  // calloc leaves fresh pages untouched, and most of a rank's rings are never used.
  std::size_t room = bytes + hal::allocation_alignment;
  decltype(blocks_)::mapped_type block{std::calloc(1, room), std::free};
  void* memory = block.get();
  if (memory != nullptr) {
    std::align(hal::allocation_alignment, bytes, memory, room);
    blocks_.emplace(memory, std::move(block));
  }
  return memory;
}

bool HostCore::copy_for_dma(Access /*access*/, std::uint64_t /*address*/, void* to,
                            const void* from, std::size_t bytes) {
  return try_copy(*this, to, from, bytes);
}

void HostCore::crashed(const Crash& crash) {
  crash_ = crash;
  fiber().suspend();
}

void HostCore::sanitizer_stopped() {
  fmt::print(stderr, "toroid: rank {}: stopped by the sanitizer\n", torus::index_of(rank()));
}

std::string HostCore::describe(const Crash& crash) const {
  std::string text = signal_text(crash.signal);
  if (crash.signal == SIGSEGV && fiber().is_in_guard(crash.address)) {
    text = stack_overflow_text();
  } else if (crash.signal == SIGSEGV || crash.signal == SIGBUS) {
    text += fmt::format(" at address {:#x}", crash.address);
  }
  for (void* const frame : crash.frames) {
    // A return address is just past the call, which may be the last thing in its function.
    const auto function = function_at(reinterpret_cast<std::uintptr_t>(frame) - 1);
    if (function && !function->starts_with("__")) {
      return fmt::format("{} in {}", text, *function);
    }
  }
  return text;
}

}  // namespace toroid::sim
