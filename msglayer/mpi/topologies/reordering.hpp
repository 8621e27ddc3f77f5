// Gives a topology's ranks to the members whose places suit them.
#pragma once

#include "mpi/base/call.hpp"
#include "torus/placement.hpp"

namespace toroid::mpi {

/// Collective. Returns the rank that this member is to have: its own, unless the topology has no
/// such rank or another order is clearly better. Only the first member's `flows` are used.
[[nodiscard]] int reordered_rank(Call& call, Communicator& parent, std::uint32_t size,
                                 std::span<const torus::Flow> flows,
                                 const std::optional<torus::Grid>& grid);

/// The same with no communication, so every caller needs the flows.
[[nodiscard]] int mapped_rank(const Communicator& parent, std::uint32_t size,
                              std::span<const torus::Flow> flows,
                              const std::optional<torus::Grid>& grid);

}  // namespace toroid::mpi
