// The `ppc450` back end: a PowerPC 450 class core with its node's registers mapped into memory.
// hal/hal.hpp has the contracts.
#pragma once

#include <atomic>

#include "hal/abi.hpp"
#include "hal/kernel.hpp"

namespace toroid::hal {

static_assert(sizeof(Waiting) == sizeof(abi::WaitingNote) &&
              offsetof(Waiting, tag) == offsetof(abi::WaitingNote, tag));

// Devices are mapped guarded and uncached, which keeps accesses to them in order. The file lists
// each instruction that makes one, in a section that is not loaded, so that an emulator can time
// it.
#define TOROID_DEVICE_ACCESS(instruction)                                             \
  ".Ldevice%=: " instruction                                                          \
  "\n.pushsection .toroid_devices, \"?o\", @progbits, .Ldevice%=\n.long .Ldevice%=\n" \
  ".popsection"

inline std::uint32_t& device_word(std::uint32_t address) {
  return *reinterpret_cast<std::uint32_t*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline std::uint32_t load_device(std::uint32_t address) {
  std::uint32_t value = 0;
  __asm__ __inline__ volatile(TOROID_DEVICE_ACCESS("lwz%X1 %0, %1")
                              : "=r"(value)
                              : "m"(device_word(address)));
  return value;
}

inline void store_device(std::uint32_t address, std::uint32_t value) {
  __asm__ __inline__ volatile(TOROID_DEVICE_ACCESS("stw%X0 %1, %0")
                              : "=m"(device_word(address))
                              : "r"(value));
}

inline std::uint32_t read(RegisterAddress address) {
  return load_device(abi::node_registers + static_cast<std::uint32_t>(address));
}
inline void write(RegisterAddress address, std::uint32_t value) {
  store_device(abi::node_registers + static_cast<std::uint32_t>(address), value);
}

extern "C" void toroid_move_from_window(std::uint32_t window, void* to, std::uint32_t lines);
extern "C" void toroid_move_to_window(std::uint32_t window, const void* from, std::uint32_t lines);

inline void read_lines(RegisterAddress window, void* to, std::uint32_t lines) {
  toroid_move_from_window(abi::node_registers + static_cast<std::uint32_t>(window), to, lines);
}
inline void write_lines(RegisterAddress window, const void* from, std::uint32_t lines) {
  toroid_move_to_window(abi::node_registers + static_cast<std::uint32_t>(window), from, lines);
}

inline void write_barrier() { __asm__ volatile("mbar" : : : "memory"); }
inline void read_barrier() { __asm__ volatile("msync" : : : "memory"); }

inline std::uint32_t poll(const std::uint32_t& word) {
  // Compilers never choose this form of load, so an emulator can tell when memory must be current.
  std::uint32_t value = 0;
  __asm__ volatile("lwzx %0, 0, %1" : "=r"(value) : "r"(&word), "m"(word));
  return value;
}

inline BusAddress bus_address(const void* pointer) {
  return BusAddress{reinterpret_cast<std::uintptr_t>(pointer)};
}

inline std::uint64_t cycles() { return __builtin_ppc_get_timebase(); }
inline const Personality& personality() { return kernel::personality(); }
inline void*& rank_state() { return kernel::rank_state; }

inline void* allocate(std::size_t bytes) { return kernel::allocate(bytes); }
inline void release(void* memory, std::size_t bytes) { kernel::release(memory, bytes); }

inline void pin(const void* memory, std::size_t bytes) { kernel::pin(memory, bytes); }
inline void unpin(const void* memory, std::size_t bytes) { kernel::unpin(memory, bytes); }
inline void set_unmap_handler(UnmapHandler handler) { kernel::set_unmap_handler(handler); }

inline void set_interrupt_handler(InterruptHandler handler) {
  kernel::set_interrupt_handler(handler);
}

inline bool mask_interrupts() {
  const std::uint32_t was_masked = kernel::interrupts_masked;
  if (was_masked > 1) {
    __builtin_unreachable();
  }
  kernel::interrupts_masked = 1;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  return was_masked != 0;
}

inline void restore_interrupts(bool masked) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  kernel::interrupts_masked = masked ? 1 : 0;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (kernel::interrupt_deferred != 0) [[unlikely]] {
    kernel::take_interrupts();
  }
}

inline void take_interrupts() { kernel::take_interrupts(); }

inline void wait_for_event(const Waiting& note) { kernel::wait_for_event(note); }
inline void polled_in_vain(const Waiting& note) { kernel::polled_in_vain(note); }

template <QueueChange Change>
[[gnu::always_inline]] inline void note() {
  // This changes nothing, and compilers never choose it, so an emulator can watch for it.
  __asm__ __inline__ volatile("xori %0, %0, 0" : : "n"(Change));
}

inline void log(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  kernel::log(format, arguments);
  va_end(arguments);
}

inline void abort_job(int status, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  kernel::abort_job(status, format, arguments);
}

}  // namespace toroid::hal
