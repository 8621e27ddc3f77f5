#include "collectives/choice/selection.hpp"

#include <algorithm>
#include <numeric>

#include "collectives/bulk/forest.hpp"
#include "collectives/choice/weights.hpp"
#include "collectives/schedules/on_tree.hpp"

namespace toroid::msg {
namespace {

unsigned index_of(CollectiveKind kind) { return static_cast<unsigned>(kind); }

/// Nothing else comes near the tree for these, and weighing the others would take longer than they
/// do.
bool is_plainly_for_tree(const Team& team, const Workload& workload) {
  const hal::Personality& machine = hal::personality();
  std::uint32_t crowding = machine.ranks_per_node;
  for (const hal::RegionLevel& level : machine.regions) {
    crowding |= level.slowdown;
  }
  const std::size_t longest =
      workload.kind == CollectiveKind::broadcast && crowding == 1 ? 16384 : 32;
  return workload.kind == CollectiveKind::barrier ||
         (workload.kind != CollectiveKind::allgather && workload.bytes <= longest &&
          team.group().size >= 8);
}

Algorithm quickest(Team& team, const Workload& workload) {
  if (is_plainly_for_tree(team, workload) && can_serve(Algorithm::tree, team, workload)) {
    return Algorithm::tree;
  }
  Algorithm best = hal::menus[index_of(workload.kind)].algorithms[0];
  float least = 1e30F;
  for (const Weights& row : weights) {
    if (row.kind == workload.kind && can_serve(row.algorithm, team, workload)) {
      const CostTerms terms = cost_terms(row.algorithm, team, workload);
      const float cost = std::inner_product(terms.begin(), terms.end(), row.of_terms.begin(), 0.0F);
      if (cost < least) {
        least = cost;
        best = row.algorithm;
      }
    }
  }
  return best;
}

}  // namespace

Algorithm decide(Team& team, const Workload& workload, Algorithm preferred) {
  const hal::Choices& choices = team.engine().job().tuning.collectives;
  const hal::Menu& menu = hal::menus[index_of(workload.kind)];
  const Algorithm asked =
      preferred != Algorithm::automatic ? preferred : choices.forced[index_of(workload.kind)];
  const bool stands = asked != Algorithm::automatic &&
                      std::ranges::count(menu.algorithms, asked) != 0 &&
                      can_serve(asked, team, workload);
  const Algorithm algorithm = stands ? asked : quickest(team, workload);
  if (choices.show && team.group().self == 0) {
    hal::log("toroid: %s of %zu bytes on %u ranks: %s", menu.name, workload.bytes,
             team.group().size, hal::name_of(algorithm));
    hal::log(stands || asked == Algorithm::automatic ? "\n" : ", since %s cannot serve\n",
             hal::name_of(asked));
  }
  return algorithm;
}

bool can_serve(Algorithm algorithm, Team& team, const Workload& workload) {
  const Reduction* const reduction = workload.reduction;
  if (algorithm == hal::menus[index_of(workload.kind)].algorithms[0]) {
    return true;
  }
  if (team.group().size == 1 || !workload.is_regular) {
    return false;
  }
  if (algorithm == Algorithm::tree) {
    return team.port && (reduction == nullptr || tree_recipe_for(*reduction).numbers != 0) &&
           workload.kind != CollectiveKind::alltoall;
  }
  const std::uint32_t blocks = workload.kind == CollectiveKind::alltoall ? team.group().size : 1;
  if (workload.bytes == 0 || workload.bytes > most_message_bytes / blocks ||
      (reduction != nullptr && !reduction->commutes())) {
    return false;
  }
  if (algorithm == Algorithm::rectangle) {
    return (reduction == nullptr || team.footprint().hole_count == 0) &&
           Forest{team, algorithm, workload.root, true}.colours() != 0;
  }
  return algorithm != Algorithm::axes || team.footprint().is_full();
}

}  // namespace toroid::msg
