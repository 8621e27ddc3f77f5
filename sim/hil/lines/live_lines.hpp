// The real thing: serial devices, sockets, and the commands that a bench names.
#pragma once

#include <memory>

#include "hil/lines/lines.hpp"

namespace toroid::sim::hil {

/// It keeps a reference to `bench`.
std::unique_ptr<Lines> open_live_lines(const Bench& bench);

}  // namespace toroid::sim::hil
