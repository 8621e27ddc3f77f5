// Finds where to put tasks so that their traffic loads the busiest link least. MPI's `reorder` and
// `toroid map` both use it.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "hal/personality.hpp"
#include "torus/rank_map.hpp"

namespace toroid::torus {

struct Flow {
  std::uint32_t from, to;
  std::uint32_t weight;
};

/// Tasks numbered with the last axis varying fastest. Unused axes have a size of 1.
struct Grid {
  static constexpr unsigned most_axes = 4;

  std::array<std::uint32_t, most_axes> sizes{1, 1, 1, 1};
  std::array<bool, most_axes> wraps{};
};

struct PlacementProblem {
  Shape shape;
  Coordinates axis_slowdown;
  hal::RegionLevels regions;
  std::span<const Place> places;  ///< Task n is at the nth now. Tasks only change places.
  std::span<const Flow> flows;
  std::optional<Grid> grid;  ///< If it is not given, one is looked for in the flows.
  std::uint64_t effort;      ///< About how many steps the search may take, besides folding a grid.
};

/// In sixths of a weight, times slowdown. A flow is spread evenly over the orders of its axes.
struct Burden {
  std::uint64_t busiest_link;
  std::uint64_t all_links;

  friend constexpr bool operator<(const Burden& a, const Burden& b) {
    return a.busiest_link != b.busiest_link ? a.busiest_link < b.busiest_link
                                            : a.all_links < b.all_links;
  }
};

struct Placement {
  std::span<std::uint32_t> place_of_task;  ///< Indices into `places`.
  Burden before, after;

  /// Enough to outweigh what the estimate ignores.
  [[nodiscard]] bool is_clearly_better() const {
    return relieves_busiest_link() || has_much_shorter_routes();
  }

  [[nodiscard]] bool relieves_busiest_link() const {
    return after.busiest_link * 100 < before.busiest_link * 85;
  }

  /// Such flows arrive sooner, and block each other less.
  [[nodiscard]] bool has_much_shorter_routes() const {
    return after.all_links * 100 < before.all_links * 70;
  }
};

/// Memory that lasts until its owner has finished with the result.
class Workspace {
 public:
  template <typename Item>
  [[nodiscard]] std::span<Item> array(std::size_t count) {
    return {static_cast<Item*>(take(count * sizeof(Item))), count};
  }

 protected:
  ~Workspace() = default;

 private:
  virtual void* take(std::size_t bytes) = 0;
};

/// The same problem always gives the same placement, which is never worse than the present one.
[[nodiscard]] Placement find_placement(const PlacementProblem& problem, Workspace& workspace);

}  // namespace toroid::torus
