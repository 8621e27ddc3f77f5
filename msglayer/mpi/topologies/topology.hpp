// What Cartesian and graph topologies share.
#pragma once

#include "mpi/base/call.hpp"

namespace toroid::mpi {

/// Null, and the call fails, unless the communicator has a topology of that kind.
[[nodiscard]] const Topology* topology_of(Call& call, const Communicator& comm, int kind);

/// Collective. The parent's first `size` members get a communicator with the topology, in which
/// this one has `rank`. With no rank given, all keep their order.
int give_with_topology(Call& call, Communicator& parent, std::uint32_t size, Topology* topology,
                       MPI_Comm* handle, std::optional<int> rank = {});

/// Writes as many of the numbers as there is room for.
void give_numbers(Call& call, std::span<const int> numbers, int room, int* to,
                  const char* argument);

}  // namespace toroid::mpi
