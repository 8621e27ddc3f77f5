#include "collectives/choice/footprint.hpp"

#include <algorithm>
#include <bit>

namespace toroid::msg {
namespace {

unsigned count_cores(unsigned cores) {
  return (cores & 1) + (cores >> 1 & 1) + (cores >> 2 & 1) + (cores >> 3);
}

}  // namespace

Coordinates Box::node(std::uint32_t index) const {
  return {low[0] + index % length(0), low[1] + index / length(0) % length(1),
          low[2] + index / length(0) / length(1)};
}

Footprint::Footprint(const Job& job, const Group& group, BlockPool& pool)
    : box{{0, 0, 0}, {job.shape.size[0] - 1, job.shape.size[1] - 1, job.shape.size[2] - 1}},
      hierarchy{job.shape, hal::personality().regions} {
  if (const std::uint32_t cores = hal::personality().ranks_per_node;
      group.size == box.nodes() * cores) {
    common_cores = (1U << cores) - 1;
    most_cores = cores;
  } else {
    survey(job, group, pool);
  }
  for (std::uint8_t axis = 0; axis < torus::axes; ++axis) {
    hops += box.length(axis) - 1;
    if (box.length(axis) > 1) {
      long_axes[dimensions++] = axis;
      is_torus &= job.shape.wraps && box.length(axis) == job.shape.size[axis];
    }
    for (unsigned level = 0; level < torus::Hierarchy::levels; ++level) {
      if (hierarchy.part_of(box.low[axis], axis, level) !=
          hierarchy.part_of(box.high[axis], axis, level)) {
        boundary = std::min(boundary, level);
        slowdown = std::max(slowdown, hierarchy.slowdown_at(level));
      }
    }
  }
}

void Footprint::survey(const Job& job, const Group& group, BlockPool& pool) {
  std::swap(box.low, box.high);
  unsigned any_cores = 0;
  for (std::uint32_t member = 0; member < group.size; ++member) {
    const torus::Place place = job.map.place_of(group.rank_of(member));
    any_cores |= 1U << place.core;
    for (unsigned axis = 0; axis < torus::axes; ++axis) {
      box.low[axis] = std::min(box.low[axis], place.node[axis]);
      box.high[axis] = std::max(box.high[axis], place.node[axis]);
    }
  }
  if (group.size == box.nodes() * count_cores(any_cores)) {
    common_cores = any_cores;
    most_cores = count_cores(any_cores);
    return;
  }

  cores_ = static_cast<std::uint8_t*>(pool.take(box.nodes()));
  __builtin_memset(cores_, 0, box.nodes());
  for (std::uint32_t member = 0; member < group.size; ++member) {
    const torus::Place place = job.map.place_of(group.rank_of(member));
    cores_[box.index_of(place.node)] |= static_cast<std::uint8_t>(1U << place.core);
  }
  for (std::uint32_t index = 0; index < box.nodes(); ++index) {
    if (cores_[index] != 0) {
      common_cores &= cores_[index];
      most_cores = std::max(most_cores, count_cores(cores_[index]));
    } else if (hole_count++ < most_holes) {
      holes[hole_count - 1] = index;
    }
  }
}

void Footprint::release(BlockPool& pool) const {
  if (cores_ != nullptr) {
    pool.give(cores_, box.nodes());
  }
}

unsigned Footprint::leader_at(const Coordinates& at) const {
  return static_cast<unsigned>(std::countr_zero(common_cores != 0 ? common_cores : cores_at(at)));
}

}  // namespace toroid::msg
