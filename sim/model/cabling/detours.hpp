// The next-hop tables with which routers go round links that are dead from the start.
//
// Nodes are ranked by a breadth-first search of the live links. A route goes up, to nodes of ever
// earlier rank, and then down. None turns from down to up, so no routes wait for each other in a
// cycle, whatever is dead.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "machine/faults.hpp"

namespace toroid::sim {

/// What one router is told. Both are empty on a machine with no dead link.
struct DetourTable {
  unsigned dead_ports = 0;
  std::span<const std::uint32_t> rows{};  ///< Each is a `detour::outputs`.
};

[[nodiscard]] bool is_in_one_piece(const torus::Shape& shape, const Faults& faults);

class Detours {
 public:
  Detours() = default;

  /// Throws UsageError if the machine is in pieces, or too big for the tables.
  Detours(const torus::Shape& shape, const Faults& faults);

  [[nodiscard]] DetourTable table_of(torus::NodeId id) const;

 private:
  std::vector<std::uint8_t> dead_ports_;
  std::vector<std::vector<std::uint32_t>> rows_;
};

}  // namespace toroid::sim
