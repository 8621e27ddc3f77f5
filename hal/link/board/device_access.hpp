// The firmware reaches its node with plain loads and stores. On a board that has no node they trap,
// and are carried out over the link. So the board runs the same object code as a compute node.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core_end.hpp"
#include "layout.h"

namespace toroid::link {

/// The registers of the code that a trap broke into, as start.S leaves them.
struct Trap {
  std::array<std::uint32_t, 32> general;
  std::uint32_t address;
  std::uint32_t machine_state;
};

static_assert(offsetof(Trap, address) == TRAP_SPECIAL - TRAP_GENERAL);

/// Does what the trapped instruction would have, and steps past it. False if it was not a load or
/// store of a word in the node's registers.
[[nodiscard]] bool carry_out_device_access(CoreEnd& end, Trap& trap, std::uint32_t data_address);

}  // namespace toroid::link
