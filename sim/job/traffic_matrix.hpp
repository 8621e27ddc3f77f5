// What each rank's DMA group has sent to each other's. Only pairs that have traffic take memory.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "torus/header.hpp"
#include "torus/rank_map.hpp"

namespace toroid::sim {

struct Traffic {
  torus::Rank from{}, to{};
  std::uint64_t bytes = 0;  ///< Of payload, which includes the message layer's own envelopes.
  std::uint64_t packets = 0;
};

/// One node's rows of the matrix.
class TrafficRows {
 public:
  void count(unsigned group, const torus::Header& header);

  void add_to(std::vector<Traffic>& matrix, const torus::RankMap& map,
              const torus::Coordinates& node) const;

 private:
  std::unordered_map<std::uint32_t, Traffic> by_way_;
};

}  // namespace toroid::sim
