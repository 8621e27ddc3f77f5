// All that the `ppc450` back end needs from a kernel. hal/hal.hpp has the contracts of the
// functions with the same names. libc/ supplies them by system calls, and bare/ with none.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdint>

#include "hal/kernel_types.hpp"
#include "hal/personality.hpp"

namespace toroid::hal::kernel {

// Each is one instruction away, in the small data area.
extern void* rank_state;
/// Masking is a store, so that it needs no privilege.
extern std::uint32_t interrupts_masked;
/// The kernel sets it if it has turned an interrupt away, and wants `take_interrupts` called.
extern std::uint32_t interrupt_deferred;

const Personality& personality();

void* allocate(std::size_t bytes);
void release(void* memory, std::size_t bytes);

void pin(const void* memory, std::size_t bytes);
void unpin(const void* memory, std::size_t bytes);
void set_unmap_handler(UnmapHandler handler);

void set_interrupt_handler(InterruptHandler handler);
void take_interrupts();

void wait_for_event(const Waiting& note);
void polled_in_vain(const Waiting& note);

void log(const char* format, std::va_list arguments);
[[noreturn]] void abort_job(int status, const char* format, std::va_list arguments);

}  // namespace toroid::hal::kernel
