#include "observe/findings/findings.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace toroid::sim {
namespace {

template <typename Item, typename Key>
void join(std::vector<Item>& items, std::vector<Item>& more, Key key) {
  std::ranges::move(more, std::back_inserter(items));
  std::ranges::stable_sort(items, {}, key);
}

constexpr auto in_node_order = [](const auto& item) {
  return std::tuple{item.node[2], item.node[1], item.node[0]};
};

}  // namespace

void Latencies::recut(const Periods& periods) {
  delivered.recut(periods);
  delivered_ticks.recut(periods);
}

Latencies& Latencies::operator+=(const Latencies& other) {
  transfer += other.transfer;
  dma += other.dma;
  network += other.network;
  hop += other.hop;
  delivered += other.delivered;
  delivered_ticks += other.delivered_ticks;
  return *this;
}

void Findings::merge(Findings other) {
  counters.period_ticks = std::max(counters.period_ticks, other.counters.period_ticks);
  join(counters.links, other.counters.links, in_node_order);
  join(counters.tree_links, other.counters.tree_links, in_node_order);
  join(counters.dma, other.counters.dma, in_node_order);
  join(counters.per_rank, other.counters.per_rank, &RankCounters::rank);
  join(counters.traffic, other.counters.traffic, [](const Traffic& each) {
    return std::pair{each.from, each.to};
  });
  counters.latency += other.counters.latency;

  join(timeline.calls, other.timeline.calls, &CallEvent::rank);
  join(timeline.sends, other.timeline.sends, &SendEvent::packet);
  join(timeline.arrivals, other.timeline.arrivals, &ArrivalEvent::rank);
  join(timeline.hops, other.timeline.hops, [](const HopEvent& hop) {
    return std::tuple{hop.packet, hop.arrived, hop.output};
  });
  timeline.full_at = std::min(timeline.full_at, other.timeline.full_at);
  join(waves, other.waves, &WaveLog::node);
}

}  // namespace toroid::sim
