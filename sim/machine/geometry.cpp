#include "machine/geometry.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <limits>
#include <vector>

#include "input/usage_error.hpp"
#include "input/words.hpp"

namespace toroid::sim {

torus::Coordinates parse_size(std::string_view text) {
  const std::vector<std::string> parts = split_at(text, "xX");
  if (parts.size() != torus::axes) {
    throw UsageError("bad shape {:?}: give three sizes, as in 4x4x4", text);
  }
  torus::Coordinates size{};
  for (unsigned axis = 0; axis < torus::axes; ++axis) {
    size[axis] = parse_number<std::uint32_t>(parts[axis]).value_or(0);
    if (size[axis] < 1 || size[axis] > torus::longest_axis) {
      throw UsageError("bad shape {:?}: each size must be a whole number from 1 to {}", text,
                       torus::longest_axis);
    }
  }
  return size;
}

torus::AxisOrder parse_axis_order(std::string_view text) {
  constexpr std::string_view letters = "XYZT";
  const std::string upper = boost::to_upper_copy(std::string{text});
  if (!std::ranges::is_permutation(upper, letters)) {
    throw UsageError("bad map {:?}: give the letters XYZT in any order", text);
  }
  torus::AxisOrder order{};
  std::ranges::transform(upper, order.begin(), [&](char letter) {
    return static_cast<std::uint32_t>(letters.find(letter));
  });
  return order;
}

std::uint32_t parse_mode(std::string_view text) {
  const auto mode = std::ranges::find(mode_names, boost::to_lower_copy(std::string{text}));
  if (mode == mode_names.end()) {
    throw UsageError("the mode {:?} is not one of {}", text, fmt::join(mode_names, ", "));
  }
  return 1U << (mode - mode_names.begin());
}

std::optional<torus::Direction> parse_direction(std::string_view text) {
  for (const torus::Direction way : torus::directions) {
    if (boost::iequals(text, direction_text(way))) {
      return way;
    }
  }
  return std::nullopt;
}

torus::Coordinates compact_size(std::uint32_t nodes) {
  // A spare node counts against a size as much as one more step along an axis does.
  torus::Coordinates best{};
  std::uint32_t best_cost = std::numeric_limits<std::uint32_t>::max();
  for (std::uint32_t z = 1; z <= torus::longest_axis; ++z) {
    for (std::uint32_t y = z; y <= torus::longest_axis; ++y) {
      const std::uint32_t x = std::max(y, (nodes - 1) / (y * z) + 1);
      const std::uint32_t cost = x + y + z + (x * y * z - nodes);
      if (x <= torus::longest_axis && cost < best_cost) {
        best = {x, y, z};
        best_cost = cost;
      }
    }
  }
  if (best[0] == 0) {
    throw UsageError("{} nodes is past the largest shape, {}", nodes,
                     size_text({torus::longest_axis, torus::longest_axis, torus::longest_axis}));
  }
  return best;
}

std::string size_text(const torus::Coordinates& size) {
  return fmt::format("{}", fmt::join(size, "x"));
}

std::string place_text(const torus::Coordinates& at) {
  return fmt::format("({})", fmt::join(at, ","));
}

std::string direction_text(torus::Direction way) {
  return {torus::is_plus(way) ? '+' : '-', "xyz"[torus::axis_of(way)]};
}

}  // namespace toroid::sim
