// Shapes, places and rank orders as people write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "torus/rank_map.hpp"
#include "torus/shape.hpp"

namespace toroid::sim {

/// Reads "XxYxZ". Like every parser here, it throws UsageError.
torus::Coordinates parse_size(std::string_view text);

/// Reads a permutation of "XYZT".
torus::AxisOrder parse_axis_order(std::string_view text);

/// Mode n has 2^n ranks on a node.
inline const std::vector<std::string> mode_names{"smp", "dual", "vn"};

/// Gives the ranks on a node.
std::uint32_t parse_mode(std::string_view text);

/// Reads "+x", "-y" and so on.
std::optional<torus::Direction> parse_direction(std::string_view text);

/// A size near to a cube that holds `nodes`, with few to spare.
torus::Coordinates compact_size(std::uint32_t nodes);

std::string size_text(const torus::Coordinates& size);
std::string place_text(const torus::Coordinates& at);
std::string direction_text(torus::Direction way);

}  // namespace toroid::sim
