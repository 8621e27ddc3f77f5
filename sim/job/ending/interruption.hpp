// Lets a signal end a run in good order, so that its files are still written.
#pragma once

#include <string>

#include "model/tick.hpp"

namespace toroid::sim {

/// From now on, a signal that asks the process to end is only noted. One that comes more than a
/// second after the first ends it at once.
void defer_interruptions();

/// The signal, or 0.
int interruption();

std::string interruption_text(Tick when);

}  // namespace toroid::sim
