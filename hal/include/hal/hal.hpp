// Everything that firmware asks of a platform. Each back end defines these functions in its own
// hal/backend.hpp, and the build chooses one by its include path.
#pragma once

#include <cstddef>
#include <cstdint>

#include "hal/clock.hpp"
#include "hal/kernel_types.hpp"
#include "hal/map/packets.hpp"
#include "hal/map/registers.hpp"
#include "hal/map/tree.hpp"
#include "hal/personality.hpp"

namespace toroid::hal {

/// Accesses reach the node in program order. A write may still be on its way when this returns.
inline std::uint32_t read(RegisterAddress address);
inline void write(RegisterAddress address, std::uint32_t value);

/// Move whole lines through a window of the tree, at best one a tick. Memory may have any
/// alignment.
inline void read_lines(RegisterAddress window, void* to, std::uint32_t lines);
inline void write_lines(RegisterAddress window, const void* from, std::uint32_t lines);

/// Earlier stores reach memory before any later register write.
inline void write_barrier();

/// Later loads see at least what was in memory at an earlier `read` or `poll`.
inline void read_barrier();

/// Loads a word that the DMA engine may have just written.
inline std::uint32_t poll(const std::uint32_t& word);

/// Where this node's DMA engine finds the byte at `pointer`.
inline BusAddress bus_address(const void* pointer);

/// Core cycles since the job began.
inline std::uint64_t cycles();

inline const Personality& personality();

/// The one pointer from which all of a rank's firmware state hangs. It starts null.
inline void*& rank_state();

/// Zeroed memory that the DMA engine can reach, aligned to `allocation_alignment`. It never
/// returns null: running out ends the job with an error.
inline void* allocate(std::size_t bytes);
inline void release(void* memory, std::size_t bytes);

/// Where `personality().paging.paged`, the DMA engine reaches other memory only while it is pinned.
/// Pins may overlap, and `unpin` undoes one that had the same arguments.
inline void pin(const void* memory, std::size_t bytes);
inline void unpin(const void* memory, std::size_t bytes);

/// The kernel drops the pins on memory that the program frees or unmaps, then calls `handler`.
inline void set_unmap_handler(UnmapHandler handler);

/// While the DMA group's interrupt is raised and not masked, `handler` runs with it masked.
inline void set_interrupt_handler(InterruptHandler handler);

/// Returns whether they were masked already.
inline bool mask_interrupts();
inline void restore_interrupts(bool masked);

/// If an interrupt is raised and not masked, it is taken before this returns.
inline void take_interrupts();

/// Sleeps until this core's DMA group has had an event since the last call. It may return early.
inline void wait_for_event(const Waiting& note);

/// Tells the kernel that a non-blocking call found nothing to do.
inline void polled_in_vain(const Waiting& note);

/// For whoever is watching. It takes at most one instruction, whether or not anyone is.
template <QueueChange Change>
inline void note();

/// Writes to the rank's standard error, in printf's notation.
[[gnu::format(printf, 1, 2)]] inline void log(const char* format, ...);

/// Ends the whole job with a message in printf's notation, and a status that is not 0.
[[noreturn, gnu::format(printf, 2, 3)]] inline void abort_job(int status, const char* format, ...);

/// Keeps interrupts out of a scope.
class InterruptMask {
 public:
  InterruptMask() : was_masked_{mask_interrupts()} {}
  InterruptMask(const InterruptMask&) = delete;
  InterruptMask& operator=(const InterruptMask&) = delete;
  ~InterruptMask() { restore_interrupts(was_masked_); }

 private:
  mutable bool was_masked_;  // GCC keeps a wholly constant object in memory
};

}  // namespace toroid::hal

#include "hal/backend.hpp"
