// A process's line: a socket to the run that its environment names.
#pragma once

#include "core_end.hpp"

namespace toroid::link::port {

/// Ends the process, with the cause, if it is not admitted.
void attach();

/// The end of the line ends the process. From now on it does so quietly, and with this status.
void expect_end(int status);

}  // namespace toroid::link::port
