#include "collectives/choice/footprint.hpp"

#include <algorithm>
#include <bit>

#include "hal/hal.hpp"

namespace toroid::msg {
namespace {

unsigned count_cores(unsigned cores) {
  return (cores & 1) + (cores >> 1 & 1) + (cores >> 2 & 1) + (cores >> 3);
}

/// The outermost level of regions that parts two places on an axis.
unsigned boundary_along(const torus::Hierarchy& hierarchy, unsigned axis, std::uint32_t from,
                        std::uint32_t to) {
  unsigned level = hierarchy.is_flat() ? torus::Hierarchy::levels : 0;
  while (level < torus::Hierarchy::levels &&
         hierarchy.part_of(from, axis, level) == hierarchy.part_of(to, axis, level)) {
    ++level;
  }
  return level;
}

/// 0 if they are the same place.
std::uint32_t slowness_along(const torus::Hierarchy& hierarchy, unsigned axis, std::uint32_t from,
                             std::uint32_t to) {
  return from == to ? 0
                    : hierarchy.slowdown_at(boundary_along(hierarchy, axis, from, to)) *
                          hal::personality().axis_slowdown[axis];
}

}  // namespace

float real(std::size_t number) {
  return static_cast<float>(static_cast<std::int32_t>(std::min<std::size_t>(number, INT32_MAX)));
}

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
    const unsigned level = boundary_along(hierarchy, axis, box.low[axis], box.high[axis]);
    boundary = std::min(boundary, level);
    slowdown = std::max(slowdown, hierarchy.slowdown_at(level));
    slowness[axis] = slowness_along(hierarchy, axis, box.low[axis], box.high[axis]);
  }
  sample_crowding(job, group);
}

/// If every node sends n hops along an axis, each link that way carries n messages.
void Footprint::sample_crowding(const Job& job, const Group& group) {
  constexpr std::uint32_t samples = 8;
  constexpr float on_node = 0.16F;  // a link's rate over that of a copy
  // In a binomial tree's shorter rounds, every core of a node has the data and sends it.
  const torus::Place first = job.map.place_of(group.rank_of(0));
  const std::uint32_t to_next_core =
      most_cores > 1 ? group.member_of(job.map.rank_at({first.node, first.core ^ 1})) : 0;

  for (std::uint32_t distance = 1; distance < group.size; distance *= 2) {
    Coordinates half_hops{};
    std::uint32_t slowest = 0;
    for (std::uint32_t sample = 0; sample < samples; ++sample) {
      const std::uint32_t member = sample * (group.size / samples | 1) % group.size;
      const std::uint32_t partner =
          std::has_single_bit(group.size) ? member ^ distance : group.after(member, distance);
      const Coordinates from = job.map.place_of(group.rank_of(member)).node;
      const Coordinates to = job.map.place_of(group.rank_of(partner)).node;
      for (unsigned axis = 0; axis < torus::axes; ++axis) {
        const std::uint32_t apart = std::max(from[axis], to[axis]) - std::min(from[axis], to[axis]);
        const std::uint32_t slow = slowness_along(hierarchy, axis, from[axis], to[axis]);
        // Messages that go half way round a ring share out its two directions.
        const bool is_halfway = job.shape.wraps && 2 * apart == job.shape.size[axis] && apart > 1;
        half_hops[axis] += std::min(apart, box.length(axis) - apart) * slow * (is_halfway ? 1 : 2);
        slowest = std::max(slowest, slow);
      }
    }
    const float alone = std::max(real(slowest), on_node);
    const float cores = real(most_cores);
    const float load = std::max(
        cores * std::max(real(std::ranges::max(half_hops)) / (2 * samples), on_node), alone);
    if (distance == 1) {
      crowding.ring = std::max(load, real(std::ranges::max(slowness)));
    }
    crowding.doubling += load;
    crowding.gathering += load * real(std::min(distance, group.size - distance));
    crowding.binomial += alone * (distance < to_next_core ? cores : 1);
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
