// What the user has asked to go wrong. docs/faults.md gives the notation.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/tick.hpp"
#include "torus/shape.hpp"

namespace toroid::sim {

/// A cable that carries nothing, either way, from `start` until `end`.
struct Outage {
  torus::Coordinates node;
  std::optional<torus::Direction> way;  ///< None for the tree's link to the node's parent.
  Tick start;
  Tick end;

  [[nodiscard]] bool is_lifelong() const { return start == Tick{0} && end == Tick::never; }
};

struct Stop {
  torus::Coordinates node;
  Tick start;
};

/// A core that takes `factor` times as long over its instructions, from `start` on.
struct Slowdown {
  torus::Coordinates node{};
  std::uint32_t core = 0;
  std::uint32_t factor = 1;
  Tick start = Tick::never;
};

struct Faults {
  double corrupt = 0;  ///< Chances for each packet and each report on a side band.
  double drop = 0;
  std::uint32_t jitter = 0;  ///< The most ticks of rest that a packet's beats are given.
  std::vector<Outage> outages;
  std::vector<Stop> stops;
  std::vector<Slowdown> slowdowns;

  [[nodiscard]] bool any() const {
    return corrupt > 0 || drop > 0 || jitter > 0 || !outages.empty() || !stops.empty();
  }

  /// Whether a link of that network is dead from the start.
  [[nodiscard]] bool torus_starts_cut() const;
  [[nodiscard]] bool tree_starts_cut() const;

  /// When that node stops, or never.
  [[nodiscard]] Tick stop_of(const torus::Coordinates& node) const;

  /// The last that names that core, or one that never starts.
  [[nodiscard]] Slowdown slowdown_of(const torus::Coordinates& node, std::uint32_t core) const;
};

/// Each is a fault, or a TOML file that lists some. Throws UsageError.
Faults parse_faults(const std::vector<std::string>& texts);

}  // namespace toroid::sim
