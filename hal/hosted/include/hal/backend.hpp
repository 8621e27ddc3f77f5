// The `hosted` back end: a rank is a fiber in the model's process. hal/hal.hpp has the contracts.
#pragma once

#include <atomic>
#include <utility>

#include "hal/host.hpp"

namespace toroid::hal {

inline std::uint32_t read(RegisterAddress address) { return host_rank.kernel->read(address); }
inline void write(RegisterAddress address, std::uint32_t value) {
  host_rank.kernel->write(address, value);
}

inline void read_lines(RegisterAddress window, void* to, std::uint32_t lines) {
  host_rank.kernel->read_lines(window, to, lines);
}
inline void write_lines(RegisterAddress window, const void* from, std::uint32_t lines) {
  host_rank.kernel->write_lines(window, from, lines);
}

inline void write_barrier() { host_rank.kernel->write_barrier(); }
inline void read_barrier() { std::atomic_signal_fence(std::memory_order_acquire); }

[[gnu::always_inline]] inline std::uint32_t poll(const std::uint32_t& word) {
  host_rank.kernel->synchronise();
  return __atomic_load_n(&word, __ATOMIC_RELAXED);
}

inline BusAddress bus_address(const void* pointer) {
  return BusAddress{reinterpret_cast<std::uintptr_t>(pointer)};
}

inline std::uint64_t cycles() { return host_rank.kernel->cycles(); }
inline const Personality& personality() { return host_rank.kernel->personality(); }
inline void*& rank_state() { return host_rank.state; }

inline void* allocate(std::size_t bytes) { return host_rank.kernel->allocate(bytes); }
inline void release(void* memory, std::size_t bytes) { host_rank.kernel->release(memory, bytes); }

inline void pin(const void* memory, std::size_t bytes) { host_rank.kernel->pin(memory, bytes); }
inline void unpin(const void* memory, std::size_t bytes) { host_rank.kernel->unpin(memory, bytes); }
inline void set_unmap_handler(UnmapHandler handler) {
  host_rank.kernel->set_unmap_handler(handler);
}

inline void set_interrupt_handler(InterruptHandler handler) {
  host_rank.kernel->set_interrupt_handler(handler);
}
inline bool mask_interrupts() { return std::exchange(host_rank.interrupts_masked, true); }
inline void restore_interrupts(bool masked) { host_rank.interrupts_masked = masked; }
inline void take_interrupts() { host_rank.kernel->take_interrupts(); }

inline void wait_for_event(const Waiting& note) { host_rank.kernel->wait_for_event(note); }
inline void polled_in_vain(const Waiting& note) { host_rank.kernel->polled_in_vain(note); }

template <QueueChange Change>
[[gnu::always_inline]] inline void note() {
  host_rank.kernel->note(Change);
}

inline void log(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  host_rank.kernel->log(format, arguments);
  va_end(arguments);
}

inline void abort_job(int status, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  host_rank.kernel->abort_job(status, format, arguments);
  va_end(arguments);
  __builtin_unreachable();
}

}  // namespace toroid::hal
