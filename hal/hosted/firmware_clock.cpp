// GCC calls this at each basic block of the firmware. Firmware synchronises whenever it looks at
// the hardware, so it need never be pre-empted.
#include "hal/host.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): GCC's name.
extern "C" [[gnu::visibility("hidden")]] void __sanitizer_cov_trace_pc() {
  toroid::hal::host_rank.budget -= toroid::hal::cost::block;
}
