// Map files: a line for each rank, with its node's X, Y and Z and then, unless it is 0, its core.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "torus/rank_map.hpp"

namespace toroid::sim {

/// The places of the first `ranks`. Throws a UsageError that names the line at fault.
std::vector<torus::Place> read_map_file(const std::string& path, const torus::Shape& shape,
                                        std::uint32_t ranks_per_node, std::uint32_t ranks);

std::string map_file_text(std::span<const torus::Place> places);

/// That many different places, anywhere in the machine.
std::vector<torus::Place> random_places(const torus::Shape& shape, std::uint32_t ranks_per_node,
                                        std::uint32_t ranks, std::uint64_t seed);

/// The table that a torus::RankMap reads.
std::vector<std::uint32_t> place_table(const torus::Shape& shape,
                                       std::span<const torus::Place> places);

}  // namespace toroid::sim
