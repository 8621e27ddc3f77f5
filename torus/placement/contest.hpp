// Judges candidate placements, and keeps the best.
#pragma once

#include "torus/placement.hpp"

namespace toroid::torus {

class Contest {
 public:
  Contest(const PlacementProblem& given, Workspace& memory);

  void enter(std::span<const std::uint32_t> place_of_task);

  [[nodiscard]] const Placement& best() const { return best_; }
  /// No link of the best carries more than the heaviest flow, so nothing can do much better.
  [[nodiscard]] bool is_settled() const;
  [[nodiscard]] std::uint32_t tasks() const {
    return static_cast<std::uint32_t>(problem.places.size());
  }

  /// Hops along one axis, the shorter way round.
  [[nodiscard]] std::uint32_t hops(unsigned axis, std::uint32_t apart) const {
    const std::uint32_t round = problem.shape.wraps ? problem.shape.size[axis] - apart : apart;
    return apart < round ? apart : round;
  }

  const PlacementProblem& problem;
  Workspace& workspace;

 private:
  [[nodiscard]] Burden burden_of(std::span<const std::uint32_t> place_of_task);
  [[nodiscard]] std::size_t link_at(const Coordinates& at, Direction way) const;
  void load_route(Coordinates at, const Coordinates& to, std::span<const unsigned> order,
                  std::uint64_t weight);

  std::span<std::uint64_t> loads_, lanes_;  // of links and injection queues, by node and direction
  Placement best_{};
};

/// Enters the best few ways to fold the grid, if the places make a box.
void fold_grid(Contest& contest, const Grid& grid);

/// The grid whose steps carry most of the flows, if one carries half.
[[nodiscard]] std::optional<Grid> grid_in(std::span<const Flow> flows, std::uint32_t tasks);

/// Enters placements that are grown task by task, then annealed.
void search(Contest& contest);

}  // namespace toroid::torus
