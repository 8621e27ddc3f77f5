// The classic synthetic traffic patterns.
#pragma once

#include "model/random.hpp"
#include "torus/shape.hpp"

namespace toroid::sim {

enum class Pattern { uniform, neighbour, transpose, tornado, hotspot };

/// The share of `hotspot` packets that go to node (0,0,0); the rest are uniform.
inline constexpr double hot_share = 0.1;

torus::Coordinates destination_for(Pattern pattern, const torus::Shape& shape, torus::NodeId source,
                                   Random& random);

}  // namespace toroid::sim
