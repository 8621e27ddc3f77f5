#include "observe/findings/findings_json.hpp"

#include <nlohmann/json.hpp>

#include "input/usage_error.hpp"
#include "machine/geometry.hpp"
#include "observe/findings/findings.hpp"

using Json = nlohmann::json;

namespace toroid::torus {

void to_json(Json& json, Direction way) { json = sim::direction_text(way); }

void from_json(const Json& json, Direction& way) {
  const std::optional<Direction> known = sim::parse_direction(json.get<std::string>());
  if (!known) {
    throw sim::UsageError("{} is no direction", json.dump());
  }
  way = *known;
}

}  // namespace toroid::torus

namespace toroid::sim {

void to_json(Json& json, const Series& series) { json = series.sums; }
void from_json(const Json& json, Series& series) { json.get_to(series.sums); }

void to_json(Json& json, const Histogram& histogram) {
  std::vector<std::array<std::uint64_t, 3>> bins;
  for (std::size_t bin = 0; bin < histogram.bins.size(); ++bin) {
    if (histogram.bins[bin] != 0) {
      bins.push_back(
          {Histogram::least_in(bin), Histogram::least_in(bin + 1) - 1, histogram.bins[bin]});
    }
  }
  json = {{"sum", histogram.sum}, {"bins", bins}};
}

void from_json(const Json& json, Histogram& histogram) {
  for (const Json& row : json.at("bins")) {
    const std::size_t bin = Histogram::bin_of(row.at(0));
    histogram.bins.resize(std::max(histogram.bins.size(), bin + 1));
    histogram.bins[bin] = row.at(2);
  }
  histogram.sum = json.at("sum");
}

void to_json(Json& json, const Traffic& row) { json = {row.from, row.to, row.bytes, row.packets}; }
void from_json(const Json& json, Traffic& row) {
  row = {json.at(0), json.at(1), json.at(2), json.at(3)};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinkCounters, node, way, slowdown, packets, bytes, beats, stalls,
                                   busy, queued, stalled, retries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TreeLinkCounters, node, link, beats, busy, retries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DmaCounters, node, reads_stalled, writes_stalled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallCounters, count, cycles, waiting_cycles)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Volume, messages, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(QueuePeaks, injection, reception, posted, unexpected)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RankCounters, rank, calls, protocols, peaks,
                                   waited_for_receivers, computing, working, waiting, fifo_full)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Latencies, transfer, dma, network, hop, delivered,
                                   delivered_ticks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counters, period_ticks, links, tree_links, dma, per_rank,
                                   traffic, latency)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PacketId, source, injected)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallEvent, rank, name, start_cycle, end_cycle, waiting_cycles,
                                   count, depth, last_poll_cycle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SendEvent, packet, rank, posted, protocol, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArrivalEvent, packet, rank, at)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HopEvent, packet, node, arrived, left, output, channel, bytes,
                                   ticks_on_link)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timeline, calls, sends, arrivals, hops, full_at)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WaveLog, node, words, full_at)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Findings, counters, timeline, waves)

namespace {

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <typename Row>
void write_table(std::ostream& stream, std::string_view key, const std::vector<Row>& rows) {
  stream << ",\n  \"" << key << "\": [";
  for (const Row& row : rows) {
    stream << (&row == rows.data() ? "\n    " : ",\n    ") << text_of(row);
  }
  stream << ']';
}

}  // namespace

void write_members(std::ostream& stream, const Counters& counters) {
  stream << "  \"period_ticks\": " << counters.period_ticks
         << ",\n  \"latency\": " << text_of(counters.latency);
  write_table(stream, "traffic", counters.traffic);
  write_table(stream, "per_rank", counters.per_rank);
  write_table(stream, "dma", counters.dma);
  write_table(stream, "links", counters.links);
  write_table(stream, "tree_links", counters.tree_links);
}

Counters counters_in(const Json& stats) {
  if (stats.at("format") != 1) {
    return stats.get<Counters>();
  }
  Counters counters;
  stats.at("traffic").get_to(counters.traffic);
  return counters;
}

std::string as_text(const Findings& findings) { return text_of(findings); }
Findings findings_in(std::string_view text) { return Json::parse(text).get<Findings>(); }

}  // namespace toroid::sim
