// Sums over nodes, so they are the same however the machine is cut.
#pragma once

#include <array>
#include <cstdint>

#include "torus/hierarchy.hpp"

namespace toroid::sim {

struct Tally {
  /// The beats on links that cross the boundaries of one level of regions.
  struct Crossings {
    std::uint64_t torus_beats = 0;
    std::uint64_t tree_beats = 0;

    friend bool operator==(const Crossings&, const Crossings&) = default;
  };

  std::uint64_t digest = 0;
  std::uint64_t link_beats = 0;
  std::uint64_t tree_beats = 0;
  std::uint64_t tree_reports = 0;  ///< On its side bands.
  std::array<Crossings, torus::Hierarchy::levels> crossings{};

  friend bool operator==(const Tally&, const Tally&) = default;

  Tally& operator+=(const Tally& other) {
    digest += other.digest;
    link_beats += other.link_beats;
    tree_beats += other.tree_beats;
    tree_reports += other.tree_reports;
    for (std::size_t level = 0; level < crossings.size(); ++level) {
      crossings[level].torus_beats += other.crossings[level].torus_beats;
      crossings[level].tree_beats += other.crossings[level].tree_beats;
    }
    return *this;
  }
};

}  // namespace toroid::sim
