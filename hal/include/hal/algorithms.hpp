// The collectives' algorithms by name, for a machine description to force and the firmware to obey.
#pragma once

#include <array>
#include <cstdint>

namespace toroid::hal {

enum class Algorithm : std::uint8_t {
  automatic,
  tree,
  binomial,
  doubling,
  ring,
  rectangle,
  multilevel,
  two_level,
  shifted,
  direct,
  axes
};

inline constexpr std::array<const char*, 11> algorithm_names{
    "auto",       "tree",      "binomial", "doubling", "ring", "rectangle",
    "multilevel", "two_level", "shifted",  "direct",   "axes"};

[[nodiscard]] constexpr const char* name_of(Algorithm algorithm) {
  return algorithm_names[static_cast<unsigned>(algorithm)];
}

enum class CollectiveKind : std::uint8_t {
  barrier,
  broadcast,
  reduce,
  allreduce,
  allgather,
  alltoall
};

/// The first algorithm serves any team and any arguments. `automatic` ends a short list.
struct Menu {
  const char* name;
  std::array<Algorithm, 5> algorithms;
};

/// By CollectiveKind.
inline constexpr std::array<Menu, 6> menus{
    {{"barrier", {Algorithm::doubling, Algorithm::tree}},
     {"broadcast",
      {Algorithm::binomial, Algorithm::tree, Algorithm::rectangle, Algorithm::multilevel,
       Algorithm::two_level}},
     {"reduce",
      {Algorithm::binomial, Algorithm::tree, Algorithm::ring, Algorithm::rectangle,
       Algorithm::multilevel}},
     {"allreduce",
      {Algorithm::doubling, Algorithm::tree, Algorithm::ring, Algorithm::rectangle,
       Algorithm::multilevel}},
     {"allgather", {Algorithm::ring, Algorithm::tree, Algorithm::doubling}},
     {"alltoall", {Algorithm::shifted, Algorithm::direct, Algorithm::axes}}}};

struct Choices {
  std::array<Algorithm, menus.size()> forced{};
  bool show = false;
};

}  // namespace toroid::hal
