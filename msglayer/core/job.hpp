// The machine, and this rank's place in it.
#pragma once

#include "torus/rank_map.hpp"

namespace toroid::msg {

using torus::Rank;

struct Job {
  explicit Job(const hal::Personality& personality);

  /// Writes "node-X-Y-Z" and a 0, and returns the name's length.
  int write_node_name(char* name) const;

  Rank rank;
  std::uint32_t ranks;
  torus::Shape shape;
  torus::RankMap map;
  torus::Place place;
  hal::Tuning tuning;
  hal::Paging paging;
};

}  // namespace toroid::msg
