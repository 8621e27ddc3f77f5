#include "contest.hpp"

#include <algorithm>

#include "torus/hierarchy.hpp"

namespace toroid::torus {

namespace {

/// By how many axes a flow crosses.
constexpr std::array<std::uint64_t, axes + 1> share_of_each_order{0, 6, 3, 1};

}  // namespace

Contest::Contest(const PlacementProblem& given, Workspace& memory)
    : problem{given},
      workspace{memory},
      loads_{memory.array<std::uint64_t>(given.shape.nodes() * directions.size())},
      lanes_{memory.array<std::uint64_t>(loads_.size())} {
  best_.place_of_task = workspace.array<std::uint32_t>(tasks());
  for (std::uint32_t task = 0; task < tasks(); ++task) {
    best_.place_of_task[task] = task;
  }
  best_.before = best_.after = burden_of(best_.place_of_task);
}

void Contest::enter(std::span<const std::uint32_t> place_of_task) {
  if (const Burden burden = burden_of(place_of_task); burden < best_.after) {
    best_.after = burden;
    std::ranges::copy(place_of_task, best_.place_of_task.begin());
  }
}

bool Contest::is_settled() const {
  return problem.flows.empty() ||
         best_.after.busiest_link <=
             share_of_each_order[1] * std::ranges::max(problem.flows, {}, &Flow::weight).weight;
}

std::size_t Contest::link_at(const Coordinates& at, Direction way) const {
  return index_of(problem.shape.node_at(at)) * directions.size() + index_of(way);
}

void Contest::load_route(Coordinates at, const Coordinates& to, std::span<const unsigned> order,
                         std::uint64_t weight) {
  for (const unsigned axis : order) {
    const Direction way = problem.shape.way_along(axis, at, to);
    while (at[axis] != to[axis]) {
      loads_[link_at(at, way)] += weight;
      at = problem.shape.neighbour(at, way);
    }
  }
}

Burden Contest::burden_of(std::span<const std::uint32_t> place_of_task) {
  std::ranges::fill(loads_, 0);
  std::ranges::fill(lanes_, 0);
  for (const Flow& flow : problem.flows) {
    const Coordinates& from = problem.places[place_of_task[flow.from]].node;
    const Coordinates& to = problem.places[place_of_task[flow.to]].node;
    std::array<unsigned, axes> crossed{};
    std::size_t count = 0;
    for (unsigned axis = 0; axis < axes; ++axis) {
      crossed[count] = axis;
      count += from[axis] != to[axis] ? 1U : 0U;
    }
    const auto order = std::span{crossed}.first(count);
    if (count != 0) {
      // Whichever way its packets turn, a flow leaves through the queue of its first axis.
      lanes_[link_at(from, problem.shape.way_along(order[0], from, to))] +=
          flow.weight * share_of_each_order[1];
    }
    do {
      load_route(from, to, order, flow.weight * share_of_each_order[count]);
    } while (std::next_permutation(order.begin(), order.end()));
  }
  const Hierarchy hierarchy{problem.shape, problem.regions};
  const bool is_flat = hierarchy.is_flat();
  Burden burden{};
  for (std::size_t link = 0; link < loads_.size(); ++link) {
    const Direction way = directions[link % directions.size()];
    std::uint64_t load = loads_[link] * problem.axis_slowdown[axis_of(way)];
    if (!is_flat) {
      const Coordinates at = problem.shape.coordinates_of(
          NodeId{static_cast<std::uint32_t>(link / directions.size())});
      load *=
          hierarchy.slowdown_at(hierarchy.boundary_between(at, problem.shape.neighbour(at, way)));
    }
    burden = {std::max({burden.busiest_link, load, lanes_[link]}), burden.all_links + load};
  }
  return burden;
}

Placement find_placement(const PlacementProblem& problem, Workspace& workspace) {
  Contest contest{problem, workspace};
  const std::optional<Grid> grid =
      problem.grid ? problem.grid : grid_in(problem.flows, contest.tasks());
  if (grid) {
    fold_grid(contest, *grid);
  }
  if (!contest.is_settled()) {
    search(contest);
  }
  return contest.best();
}

}  // namespace toroid::torus
