// The built-in reductions. The tree can do all but the product.
#pragma once

#include <cstdint>

namespace toroid::tree {

enum class Operator : std::uint8_t {
  max,
  min,
  sum,
  product,
  logical_and,
  logical_or,
  logical_xor,
  bit_and,
  bit_or,
  bit_xor,
  max_location,  ///< Of pairs of a number and an int. Of equal numbers, the least int wins.
  min_location
};

}  // namespace toroid::tree
