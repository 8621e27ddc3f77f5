// A terminal device as a plain stream of bytes: eight bits, no parity and no flow control.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hil/lines/descriptor.hpp"

namespace toroid::sim::hil {

std::vector<std::uint32_t> baud_rates();

/// Locks it against other runs, and drops whatever it held. Throws std::system_error.
Descriptor open_serial_port(const std::string& path, std::uint32_t baud);

}  // namespace toroid::sim::hil
