// Boils a subject down to what the page's script draws, within a size that a browser likes.
#include "report/page.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "machine/geometry.hpp"
#include "observe/findings/findings_json.hpp"
#include "report/verdict.hpp"

namespace toroid::sim {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_link_periods = 1'600'000;
constexpr std::size_t most_links_in_detail = 30'000;
constexpr std::size_t most_rows = 256;
constexpr std::size_t rows_in_a_list = 12;

std::size_t groups_of(std::size_t count, std::size_t size) { return (count + size - 1) / size; }
std::uint64_t sum_of(const ByChannel& counts) { return std::reduce(counts.begin(), counts.end()); }

void add_rank(RankCounters& sum, const RankCounters& rank) {
  sum.computing += rank.computing;
  sum.working += rank.working;
  sum.waiting += rank.waiting;
  sum.fifo_full += rank.fifo_full;
  for (const auto& [name, call] : rank.calls) {
    sum.calls[name] += call;
  }
  for (const auto& [name, volume] : rank.protocols) {
    sum.protocols[name] += volume;
  }
  for (const auto peak : {&QueuePeaks::injection, &QueuePeaks::reception, &QueuePeaks::posted,
                          &QueuePeaks::unexpected}) {
    sum.peaks.*peak = std::max(sum.peaks.*peak, rank.peaks.*peak);
  }
}

/// A step of the page's slider is one period, or several on a large machine. A row of its tables of
/// ranks is one rank, or likewise several.
class RunData {
 public:
  RunData(const RecordedRun& run, std::size_t links_on_page)
      : run_{run},
        counters_{run.counters},
        periods_in_a_step_{links_on_page * run.periods() / most_link_periods + 1},
        ranks_in_a_row_{groups_of(run.places.size(), most_rows)},
        in_detail_{links_on_page <= most_links_in_detail} {}

  [[nodiscard]] Json with(const Verdict& verdict) const {
    Json limits = Json::array();
    for (const Limit limit : verdict.by_period) {
      limits.push_back(limit_names[static_cast<std::size_t>(limit)]);
    }
    return {{"file", run_.file},
            {"program", run_.program},
            {"complaints", run_.complaints},
            {"size", run_.shape.size},
            {"wraps", run_.shape.wraps},
            {"mode", run_.mode},
            {"ranks", run_.places.size()},
            {"status", run_.status},
            {"ticks", run_.end},
            {"retries", run_.retransmissions},
            {"linkBeats", run_.link_beats},
            {"limit", verdict.limit ? limit_names[static_cast<std::size_t>(*verdict.limit)] : ""},
            {"limits", limits},
            {"sentence", verdict.sentence},
            {"details", verdict.details},
            {"periodTicks", counters_.period_ticks},
            {"stepTicks", counters_.period_ticks * periods_in_a_step_},
            {"steps", steps()},
            {"ranksInARow", ranks_in_a_row_},
            {"links", links()},
            {"rows", rows()},
            {"matrix", matrix()},
            {"pairs", heaviest_pairs()},
            {"latency", latency()}};
  }

 private:
  [[nodiscard]] std::size_t steps() const { return groups_of(run_.periods(), periods_in_a_step_); }

  [[nodiscard]] std::vector<std::uint64_t> by_step(const Series& series) const {
    std::vector<std::uint64_t> sums(steps());
    for (std::size_t period = 0; period < run_.periods(); ++period) {
      sums[period / periods_in_a_step_] += series.at(period);
    }
    return sums;
  }

  /// A letter for each step. Its place in the alphabet goes as the root of its share of the step,
  /// so that light loads keep their detail.
  [[nodiscard]] std::string shares(const Series& series, std::size_t sharers = 1) const {
    static constexpr std::string_view alphabet =
        "0123456789:;ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    std::string letters;
    for (const std::uint64_t ticks : by_step(series)) {
      const std::uint64_t step_ticks = counters_.period_ticks * periods_in_a_step_;
      const std::uint64_t length =
          std::min(step_ticks, count_of(run_.end) + 1 - letters.size() * step_ticks);
      const double share = static_cast<double>(ticks) / static_cast<double>(length * sharers);
      const long level = std::lround(std::sqrt(std::min(share, 1.0)) * (alphabet.size() - 1));
      letters += alphabet[static_cast<std::size_t>(std::max(level, ticks != 0 ? 1L : 0L))];
    }
    return letters.substr(0, letters.find_last_not_of('0') + 1);
  }

  [[nodiscard]] Json links() const {
    Json links = Json::array();
    for (const LinkCounters& link : counters_.links) {
      links.push_back({run_.shape.node_at(link.node), torus::index_of(link.way), shares(link.busy),
                       shares(link.stalled), link.busy.total(), link.stalled.total(),
                       link.retries.total(), link.slowdown, sum_of(link.bytes)});
      if (in_detail_) {
        links.back().push_back({link.packets, link.bytes, link.stalls});
      }
    }
    return links;
  }

  [[nodiscard]] Json rows() const {
    std::vector<RankCounters> sums(groups_of(counters_.per_rank.size(), ranks_in_a_row_));
    for (std::size_t rank = 0; rank < counters_.per_rank.size(); ++rank) {
      add_rank(sums[rank / ranks_in_a_row_], counters_.per_rank[rank]);
    }
    Json rows = Json::array();
    for (const RankCounters& sum : sums) {
      const std::size_t ranks =
          std::min(ranks_in_a_row_, counters_.per_rank.size() - rows.size() * ranks_in_a_row_);
      Json row{{"ranks", ranks},
               {"computing", shares(sum.computing, ranks)},
               {"working", shares(sum.working, ranks)},
               {"waiting", shares(sum.waiting, ranks)},
               {"totals", {sum.computing.total(), sum.working.total(), sum.waiting.total()}},
               {"peaks",
                {sum.peaks.injection, sum.peaks.reception, sum.peaks.posted, sum.peaks.unexpected}},
               {"calls", Json::array()},
               {"protocols", Json::array()}};
      for (const auto& [name, call] : sum.calls) {
        row["calls"].push_back({name, call.count, call.cycles, call.waiting_cycles});
      }
      for (const auto& [name, volume] : sum.protocols) {
        row["protocols"].push_back({name, volume.messages, volume.bytes});
      }
      rows.push_back(std::move(row));
    }
    return rows;
  }

  /// Pairs of a cell's number and its bytes, in one list.
  [[nodiscard]] Json matrix() const {
    const std::size_t side = groups_of(run_.places.size(), ranks_in_a_row_);
    std::map<std::size_t, std::uint64_t> cells;
    for (const Traffic& pair : counters_.traffic) {
      cells[torus::index_of(pair.from) / ranks_in_a_row_ * side +
            torus::index_of(pair.to) / ranks_in_a_row_] += pair.bytes;
    }
    Json flat = Json::array();
    for (const auto& [cell, bytes] : cells) {
      flat.insert(flat.end(), {cell, bytes});
    }
    return flat;
  }

  [[nodiscard]] Json heaviest_pairs() const {
    std::vector<Traffic> heaviest = counters_.traffic;
    std::ranges::stable_sort(heaviest, std::greater{}, &Traffic::bytes);
    heaviest.resize(std::min(heaviest.size(), rows_in_a_list));
    Json pairs = Json::array();
    for (const Traffic& pair : heaviest) {
      pairs.push_back({pair.from, pair.to, pair.bytes, pair.packets,
                       place_text(run_.places[torus::index_of(pair.from)].node),
                       place_text(run_.places[torus::index_of(pair.to)].node)});
    }
    return pairs;
  }

  [[nodiscard]] Json latency() const {
    const Latencies& latency = counters_.latency;
    return {{"transfer", latency.transfer},
            {"dma", latency.dma},
            {"network", latency.network},
            {"hop", latency.hop},
            {"delivered", by_step(latency.delivered)},
            {"deliveredTicks", by_step(latency.delivered_ticks)}};
  }

  const RecordedRun& run_;
  const Counters& counters_;
  std::size_t periods_in_a_step_;
  std::size_t ranks_in_a_row_;
  bool in_detail_;
};

Json data_of(const Chart& chart) {
  Json curves = Json::array();
  for (const Curve& curve : chart.curves) {
    curves.push_back({{"name", curve.name},
                      {"bound", curve.is_bound},
                      {"points", curve.points},
                      {"upright", curve.upright_at ? Json(*curve.upright_at) : Json{}}});
  }
  return {{"title", chart.title}, {"xLabel", chart.x_label}, {"yLabel", chart.y_label},
          {"logX", chart.log_x},  {"logY", chart.log_y},     {"curves", curves}};
}

}  // namespace

Report report_on(const Subject& subject) {
  Report report{subject.remarks, blank_page};
  if (subject.runs.size() == 2) {
    report.sentences.push_back(comparison_of(subject.runs[0], subject.runs[1]));
  }
  Json data{{"files", subject.files},
            {"remarks", report.sentences},
            {"secondsPerTick", seconds_at(Tick{1})},
            {"cyclesPerTick", hal::cycles_per_tick},
            {"runs", Json::array()},
            {"charts", Json::array()}};
  std::size_t links = 0;
  for (const RecordedRun& run : subject.runs) {
    links += run.counters.links.size();
  }
  for (const RecordedRun& run : subject.runs) {
    const Verdict verdict = verdict_on(run);
    data["runs"].push_back(RunData{run, links}.with(verdict));
    report.sentences.push_back((subject.runs.size() > 1 ? run.file + ": " : "") + verdict.sentence);
    report.sentences.insert(report.sentences.end(), verdict.details.begin(), verdict.details.end());
  }
  for (const Chart& chart : subject.charts) {
    data["charts"].push_back(data_of(chart));
  }
  // With no `<` in it, nothing in a user's text can end the element that holds the data.
  const std::string text = data.dump(-1, ' ', false, Json::error_handler_t::replace);
  boost::replace_first(report.html, "{{data}}", boost::replace_all_copy(text, "<", "\\u003c"));
  return report;
}

}  // namespace toroid::sim
