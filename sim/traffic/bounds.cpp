#include "traffic/bounds.hpp"

#include <algorithm>

namespace toroid::sim {
namespace {

constexpr std::uint32_t least_draws = 1 << 18;
constexpr double ticks_for_a_hop = 2;

/// Beside its hops and its own beats, a packet takes this long to get in and out.
constexpr double ticks_at_the_ends = 3;

/// Links that together must carry certain packets.
struct Cut {
  double packets = 0;
  double beats_a_tick = 0;
};

class Census {
 public:
  explicit Census(const Experiment& experiment) : shape_{experiment.shape} {
    const Description& machine = experiment.machine;
    const torus::Hierarchy regions{shape_, machine.regions};
    for (const torus::Direction way : torus::directions) {
      const unsigned axis = torus::axis_of(way);
      planes_[torus::index_of(way)].resize(shape_.size[axis]);
      for (std::uint32_t node = 0; node < shape_.nodes(); ++node) {
        const torus::Coordinates at = shape_.coordinates_of(torus::NodeId{node});
        if (shape_.has_link(at, way)) {
          const torus::Coordinates next = shape_.neighbour(at, way);
          const double rate = 1.0 / (machine.axis_slowdown[axis] *
                                     regions.slowdown_at(regions.boundary_between(at, next)));
          planes_[torus::index_of(way)][at[axis]].beats_a_tick += rate;
          hot_spot_.beats_a_tick += next == torus::Coordinates{} ? rate : 0;
        }
      }
    }
  }

  void add_packet(const torus::Coordinates& from, const torus::Coordinates& to) {
    hot_spot_.packets += from != to && to == torus::Coordinates{} ? 1 : 0;
    for (unsigned axis = 0; axis < torus::axes; ++axis) {
      const std::uint32_t length = shape_.size[axis];
      const std::uint32_t up = (to[axis] + length - from[axis]) % length;
      const double goes_up = !shape_.wraps      ? (to[axis] >= from[axis] ? 1 : 0)
                             : 2 * up == length ? 0.5
                                                : (2 * up < length ? 1 : 0);
      cross(torus::direction_along(axis, true), from[axis], up, goes_up);
      cross(torus::direction_along(axis, false), to[axis] + 1, length - up, 1 - goes_up);
    }
  }

  [[nodiscard]] double hops() const { return hops_; }

  /// For each beat that a packet has.
  [[nodiscard]] double ticks_of_busiest() const {
    double most = 0;
    const auto consider = [&](const Cut& cut) {
      most = cut.beats_a_tick > 0 ? std::max(most, cut.packets / cut.beats_a_tick) : most;
    };
    for (const std::vector<Cut>& planes : planes_) {
      std::ranges::for_each(planes, consider);
    }
    consider(hot_spot_);
    return most;
  }

 private:
  void cross(torus::Direction way, std::uint32_t first, std::uint32_t count, double packets) {
    std::vector<Cut>& planes = planes_[torus::index_of(way)];
    for (std::uint32_t step = 0; packets > 0 && step < count; ++step) {
      planes[(first + step) % planes.size()].packets += packets;
      hops_ += packets;
    }
  }

  torus::Shape shape_;
  std::array<std::vector<Cut>, torus::directions.size()> planes_;  // by the senders' coordinate
  Cut hot_spot_;                                                   // the links into node 0,0,0
  double hops_ = 0;
};

}  // namespace

Bounds bounds_of(const Experiment& experiment) {
  const torus::Shape& shape = experiment.shape;
  const std::uint32_t draws = least_draws / shape.nodes() + 1;
  Census census{experiment};
  Random random{0, 0};
  for (std::uint32_t node = 0; node < shape.nodes(); ++node) {
    for (std::uint32_t draw = 0; draw < draws; ++draw) {
      const torus::NodeId id{node};
      census.add_packet(shape.coordinates_of(id),
                        destination_for(experiment.pattern, shape, id, random));
    }
  }
  const double busiest = census.ticks_of_busiest();
  return {busiest > 0 ? draws / busiest : 0,
          ticks_for_a_hop * census.hops() / draws / shape.nodes() +
              beats_of(hal::size::payload_bytes) + ticks_at_the_ends};
}

}  // namespace toroid::sim
