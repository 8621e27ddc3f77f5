#include "observe/observatory.hpp"

namespace toroid::sim {
namespace {

/// The statistics of the largest machines would otherwise run to gigabytes.
std::size_t most_periods_for(const torus::Shape& shape) {
  constexpr std::uint32_t large_machine = 4096;
  return shape.nodes() <= large_machine ? Periods::most : Periods::most / 4;
}

}  // namespace

Observatory::Observatory(Scope scope)
    : scope_{std::move(scope)}, nodes_(scope_.shape.nodes()), ranks_(scope_.ranks) {}

Probe* Observatory::probe_for(torus::NodeId id, unsigned member) {
  std::unique_ptr<NodeObserver>& node = nodes_[torus::index_of(id)];
  if (scope_.counts || scope_.traces || std::ranges::count(scope_.wave_nodes, id) != 0) {
    const std::scoped_lock hold{adding_members_};
    node = std::make_unique<NodeObserver>(scope_, id, latencies_[member]);
  }
  return node.get();
}

RankObserver* Observatory::observer_of(torus::Rank rank) {
  std::unique_ptr<RankObserver>& observer = ranks_[torus::index_of(rank)];
  if (!observer && (scope_.counts || scope_.traces)) {
    observer = std::make_unique<RankObserver>(scope_, rank);
  }
  return observer.get();
}

void Observatory::gather(Team& team, Tick end) {
  Parcel parcel;
  if (!team.leads()) {
    push_text(parcel, as_text(finish(end)));
  }
  for (parcel = team.gather(std::move(parcel)); !parcel.empty();) {
    gathered_.merge(findings_in(pop_text(parcel)));
  }
}

Findings Observatory::finish(Tick end) {
  const Periods periods = Periods::covering(end, most_periods_for(scope_.shape));
  Findings found;
  found.counters.period_ticks = std::uint64_t{1} << periods.shift;
  for (const auto& node : nodes_) {
    if (node) {
      node->finish(periods, end, found);
    }
  }
  for (auto& [member, latencies] : latencies_) {
    latencies.recut(periods);
    found.counters.latency += latencies;
  }
  for (const auto& rank : ranks_) {
    if (rank) {
      RankCounters counters = rank->finish(periods, end, found.timeline);
      const torus::Place place = scope_.map.place_of(counters.rank);
      if (const auto& node = nodes_[torus::index_of(scope_.shape.node_at(place.node))]) {
        node->group(place.core).finish(periods, counters, found);
      }
      found.counters.per_rank.push_back(std::move(counters));
    }
  }
  nodes_.clear();
  ranks_.clear();
  latencies_.clear();
  gathered_.merge(std::move(found));
  return std::move(gathered_);
}

}  // namespace toroid::sim
