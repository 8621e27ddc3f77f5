// A board's line: a 16550 UART, at whatever rate the boot loader set. Every function of the port
// is called with the core's interrupts off.
#pragma once

#include "core_end.hpp"

namespace toroid::link::port {

/// From now on the core is interrupted when bytes arrive, and about once a millisecond.
void open();

/// Lowers both interrupts.
void acknowledge_interrupts();

/// Whether the core was asleep in `wait` when an interrupt came.
[[nodiscard]] bool is_waiting();

}  // namespace toroid::link::port
