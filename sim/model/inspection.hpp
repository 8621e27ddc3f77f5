// Reads the diagnostic registers of a machine that has stopped, and says what they mean. Every
// member of the team calls these at once, but for the last two.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/network.hpp"

namespace toroid::sim {

struct Residue {
  std::uint64_t packets = 0;
  std::uint64_t missing_tokens = 0;

  void operator+=(const Residue& other) {
    packets += other.packets;
    missing_tokens += other.missing_tokens;
  }
};

/// What is left in the routers. A network that has drained has nothing.
Residue residue_in(Network& network);

/// A line for each queue in a cycle of full queues that wait on each other; empty if there is none.
std::vector<std::string> deadlock_cycle(Network& network);

/// Sums of the links' counters.
struct LinkCounts {
  std::uint64_t packets = 0;
  std::uint64_t retries = 0;
  std::uint64_t damage = 0;

  void operator+=(const LinkCounts& other) {
    packets += other.packets;
    retries += other.retries;
    damage += other.damage;
  }
};

LinkCounts link_counts_in(Network& network);

struct Fault {
  std::optional<unsigned> group;  ///< None if it is no rank's doing.
  std::string text;
};

/// Why a node of this member's raised a machine check.
Fault fault_at(Network& network, torus::NodeId id);
Fault describe_fault(const std::function<std::uint32_t(std::uint32_t)>& read_node_register);

}  // namespace toroid::sim
