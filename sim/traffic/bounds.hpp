// What a pattern of traffic could do at best on shortest paths, from the machine's geometry alone.
#pragma once

#include "traffic/experiment.hpp"

namespace toroid::sim {

struct Bounds {
  /// The load that fills the links across some plane of the machine, or those into the hot spot.
  /// It is 0 if no packet crosses a link.
  double saturation_load = 0;
  double least_latency_ticks = 0;  ///< The mean, in an empty network with no slow links.
};

/// It draws the pattern's destinations, so the figures are good to about 1%.
Bounds bounds_of(const Experiment& experiment);

}  // namespace toroid::sim
