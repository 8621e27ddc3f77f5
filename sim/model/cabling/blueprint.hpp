// What all the partitions of a machine agree on. Those of one process share it.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/description.hpp"
#include "model/cabling/wiring.hpp"

namespace toroid::sim {

struct Blueprint {
  /// `cores` has, for each node, a bit for each core that has a rank. It is empty if none has.
  /// Throws UsageError if the faults do not fit the machine.
  Blueprint(Description description, const torus::Shape& size, std::uint64_t first_seed,
            const std::vector<std::uint8_t>& cores = {});

  Description machine;
  torus::Shape shape;
  std::uint64_t seed;
  Wiring wiring;
};

/// Throws UsageError if this host has no room for its share of the nodes and ranks.
void require_room_for(const torus::Shape& shape, std::uint32_t ranks = 0,
                      std::uint64_t bytes_per_rank = 0);

}  // namespace toroid::sim
