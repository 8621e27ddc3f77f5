#include "model/cabling/wiring.hpp"

#include <algorithm>

#include "hal/map/tree.hpp"
#include "input/usage_error.hpp"

namespace toroid::sim {

Wiring::Wiring(const torus::Shape& shape, const hal::RegionLevels& regions,
               const torus::Coordinates& axis_slowdown, const std::vector<std::uint8_t>& cores_of)
    : shape_{shape},
      hierarchy_{shape, regions},
      axis_slowdown_{axis_slowdown},
      branches_(shape.nodes()) {
  constexpr std::uint32_t slowest_link = 256;
  if (std::ranges::max(axis_slowdown) *
          std::ranges::max(regions, {}, &hal::RegionLevel::slowdown).slowdown >
      slowest_link) {
    throw UsageError("an axis's slowdown times a region's is past the limit of {}", slowest_link);
  }
  std::vector<torus::NodeId> nodes;
  for (std::uint32_t index = 0; index < shape.nodes(); ++index) {
    nodes.push_back(torus::NodeId{index});
    branches_[index].job_route =
        static_cast<std::uint8_t>(cores_of.empty() ? 0 : cores_of[index] << tree_children);
  }
  if (!hierarchy_.is_flat()) {
    std::ranges::stable_sort(nodes, {}, [&](torus::NodeId id) {
      return hierarchy_.region_of(shape.coordinates_of(id), torus::Hierarchy::levels - 1);
    });
  }
  grow(nodes);
}

torus::NodeId Wiring::grow(std::span<const torus::NodeId> nodes) {
  const std::size_t middle = nodes.size() / 2;
  const torus::NodeId top = nodes[middle];
  Branch& branch = branches_[torus::index_of(top)];
  const std::array halves{nodes.first(middle), nodes.subspan(middle + 1)};
  for (std::uint8_t side = 0; side < tree_children; ++side) {
    if (!halves[side].empty()) {
      const torus::NodeId child = grow(halves[side]);
      Branch& below = branches_[torus::index_of(child)];
      const auto boundary = static_cast<std::uint8_t>(
          hierarchy_.boundary_between(shape_.coordinates_of(top), shape_.coordinates_of(child)));
      branch.links[side] = {child, tree_parent, boundary, true};
      below.links[tree_parent] = {top, side, boundary, true};
      branch.job_route |= static_cast<std::uint8_t>(below.job_route != 0 ? 1 << side : 0);
    }
  }
  return top;
}

unsigned Wiring::boundary_at(torus::NodeId id, torus::Direction way) const {
  const torus::Coordinates at = shape_.coordinates_of(id);
  return hierarchy_.boundary_between(at, shape_.neighbour(at, way));
}

Cabling Wiring::cabling_of(torus::NodeId id) const {
  Cabling cabling{.detours = detours_.table_of(id)};
  for (const torus::Direction way : torus::directions) {
    const std::uint64_t rest =
        axis_slowdown_[torus::axis_of(way)] * hierarchy_.slowdown_at(boundary_at(id, way)) - 1;
    cabling.torus_rests |= rest << 8 * torus::index_of(way);
  }
  const Branch& branch = branches_[torus::index_of(id)];
  cabling.tree_straps = hal::tree_straps::root.pack(branch.links[tree_parent].exists ? 0 : 1) |
                        hal::tree_straps::job.pack(branch.job_route);
  for (unsigned link = 0; link < tree_links; ++link) {
    if (branch.links[link].exists) {
      const std::uint32_t rest = hierarchy_.slowdown_at(branch.links[link].boundary) - 1;
      cabling.tree_straps |= hal::tree_straps::rests.pack(rest << 8 * link);
    }
  }
  return cabling;
}

}  // namespace toroid::sim
