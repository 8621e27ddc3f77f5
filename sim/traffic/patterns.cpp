#include "traffic/patterns.hpp"

namespace toroid::sim {
namespace {

torus::Coordinates any_other(const torus::Shape& shape, torus::NodeId source, Random& random) {
  const std::uint32_t skip = 1 + random.below(shape.nodes() - 1);
  return shape.coordinates_of(torus::NodeId{(torus::index_of(source) + skip) % shape.nodes()});
}

torus::Coordinates any_neighbour(const torus::Shape& shape, const torus::Coordinates& at,
                                 Random& random) {
  while (shape.nodes() > 1) {
    const torus::Direction way = torus::directions[random.below(torus::directions.size())];
    if (shape.has_link(at, way)) {
      return shape.neighbour(at, way);
    }
  }
  return at;
}

/// A permutation on any shape. On a cube it swaps X and Z.
torus::Coordinates transposed(const torus::Shape& shape, const torus::Coordinates& at) {
  const torus::Shape turned{{shape.size[2], shape.size[1], shape.size[0]}};
  return shape.coordinates_of(turned.node_at({at[2], at[1], at[0]}));
}

/// Just under half way round each ring, so that every packet goes the same way.
torus::Coordinates nearly_opposite(const torus::Shape& shape, torus::Coordinates at) {
  for (unsigned axis = 0; axis < torus::axes; ++axis) {
    at[axis] = (at[axis] + (shape.size[axis] - 1) / 2) % shape.size[axis];
  }
  return at;
}

}  // namespace

torus::Coordinates destination_for(Pattern pattern, const torus::Shape& shape, torus::NodeId source,
                                   Random& random) {
  switch (pattern) {
    case Pattern::neighbour:
      return any_neighbour(shape, shape.coordinates_of(source), random);
    case Pattern::transpose:
      return transposed(shape, shape.coordinates_of(source));
    case Pattern::tornado:
      return nearly_opposite(shape, shape.coordinates_of(source));
    case Pattern::hotspot:
      if (random.fraction() < hot_share) {
        return {};
      }
      break;
    case Pattern::uniform:
      break;
  }
  return any_other(shape, source, random);
}

}  // namespace toroid::sim
