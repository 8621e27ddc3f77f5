#include "job/placing.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <filesystem>

#include "input/usage_error.hpp"
#include "machine/geometry.hpp"
#include "machine/map_file.hpp"

namespace toroid::sim {
namespace {

void place_ranks(JobPlan& plan, const std::string& map) {
  if (std::ranges::is_permutation(boost::to_upper_copy(map), std::string_view{"XYZT"})) {
    plan.axis_order = parse_axis_order(map);
  } else if (boost::iequals(map, "random")) {
    plan.place_table = place_table(
        plan.shape, random_places(plan.shape, plan.ranks_per_node, plan.ranks, plan.seed));
  } else if (std::filesystem::exists(map)) {
    plan.place_table =
        place_table(plan.shape, read_map_file(map, plan.shape, plan.ranks_per_node, plan.ranks));
  } else {
    throw UsageError(
        "bad map {:?}: give the letters XYZT in any order, `random`, or a file that exists", map);
  }
}

}  // namespace

JobPlan plan_job(Description machine, const Placing& placing, std::uint64_t seed) {
  JobPlan plan;
  plan.machine = std::move(machine);
  plan.seed = seed;

  plan.machine.mode = placing.mode.value_or(plan.machine.mode);
  plan.ranks_per_node = parse_mode(plan.machine.mode);

  const std::uint32_t nodes_needed = (std::max(placing.ranks, 1U) - 1) / plan.ranks_per_node + 1;
  plan.shape = {placing.shape ? parse_size(*placing.shape) : compact_size(nodes_needed),
                !placing.mesh};
  const std::uint32_t places = plan.shape.nodes() * plan.ranks_per_node;
  plan.ranks = placing.ranks != 0 ? placing.ranks : places;
  if (plan.ranks > places) {
    throw UsageError("{} ranks do not fit: {} has {} places in {} mode", plan.ranks,
                     size_text(plan.shape.size), places, plan.machine.mode);
  }
  place_ranks(plan, placing.map.value_or(plan.machine.map));
  return plan;
}

}  // namespace toroid::sim
