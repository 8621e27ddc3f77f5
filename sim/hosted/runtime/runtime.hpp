// This folder is linked into every program, so each rank's copy of the program has its own.
// It stands in for the parts of libc that keep state or tell the time. Its functions are weak, so a
// program's own definitions win, and the version script keeps them from anything outside the copy.
#pragma once

#include "hal/host.hpp"

#define TOROID_STAND_IN extern "C" [[gnu::weak]]

namespace toroid::runtime {

inline hal::HostKernel& kernel() { return *hal::host_rank.kernel; }

void open_standard_streams();

/// Tells the kernel that a block from malloc or new is about to go.
void note_release(void* block);

/// Simulated nanoseconds since the job began, and since 1970.
std::int64_t elapsed_nanoseconds();
std::int64_t calendar_nanoseconds();

}  // namespace toroid::runtime
