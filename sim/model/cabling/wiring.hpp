// How a machine is cabled, beyond its torus: the tree, and the rate of every link.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "model/cabling/detours.hpp"
#include "model/cabling/wires.hpp"
#include "torus/hierarchy.hpp"

namespace toroid::sim {

/// What a node is told of its cables at reset.
struct Cabling {
  std::uint64_t torus_rests = 0;  ///< A byte for each output: its slowdown less one.
  std::uint32_t tree_straps = 0;
  DetourTable detours{};
};

/// The tree is a balanced search tree of the nodes, taken region by region, so few of its links
/// cross a boundary.
class Wiring {
 public:
  struct TreeLink {
    torus::NodeId node;
    std::uint8_t far_end;  ///< Which of that node's links it is.
    std::uint8_t boundary;
    bool exists;
  };

  /// `cores_of` has a bit for each core of a node that has a rank. Empty means that none has.
  Wiring(const torus::Shape& shape, const hal::RegionLevels& regions,
         const torus::Coordinates& axis_slowdown, const std::vector<std::uint8_t>& cores_of);

  /// Throws UsageError if there is no way round the links that are dead from the start.
  void route_around(const Faults& faults) { detours_ = Detours{shape_, faults}; }

  [[nodiscard]] Cabling cabling_of(torus::NodeId id) const;

  [[nodiscard]] const TreeLink& tree_link(torus::NodeId id, unsigned link) const {
    return branches_[torus::index_of(id)].links[link];
  }

  [[nodiscard]] unsigned boundary_at(torus::NodeId id, torus::Direction way) const;

 private:
  struct Branch {
    std::array<TreeLink, tree_links> links{};
    std::uint8_t job_route = 0;
  };

  torus::NodeId grow(std::span<const torus::NodeId> nodes);

  torus::Shape shape_;
  torus::Hierarchy hierarchy_;
  torus::Coordinates axis_slowdown_;
  std::vector<Branch> branches_;
  Detours detours_;
};

}  // namespace toroid::sim
