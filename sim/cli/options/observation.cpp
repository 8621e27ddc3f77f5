#include "cli/options/observation.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <boost/algorithm/string.hpp>

#include "cli/output_files.hpp"
#include "input/usage_error.hpp"
#include "input/words.hpp"
#include "machine/geometry.hpp"
#include "report/files/trace_file.hpp"
#include "report/files/wave_file.hpp"

namespace toroid::sim {
namespace {

constexpr std::size_t most_wave_nodes = 16;

/// Ticks, or a time with its unit.
std::optional<Tick> tick_in(const std::string& text) {
  for (const auto& [unit, seconds] :
       {std::pair{"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6}, {"ms", 1e-3}}) {
    if (text.ends_with(unit)) {
      const auto count = parse_number<double>(boost::trim_copy(boost::erase_last_copy(text, unit)));
      const double ticks = count.value_or(-1) * seconds / seconds_at(Tick{1});
      return ticks >= 0 && ticks < 1e18 ? std::optional{Tick{static_cast<std::uint64_t>(ticks)}}
                                        : std::nullopt;
    }
  }
  const auto ticks = parse_number<std::uint64_t>(text);
  return ticks ? std::optional{Tick{*ticks}} : std::nullopt;
}

Span parse_span(const std::string& text) {
  const std::vector<std::string> ends = split_at(text, ":");
  const auto start = ends.front().empty() ? Tick{0} : tick_in(ends.front());
  const auto end = ends.back().empty() ? Tick::never : tick_in(ends.back());
  if (ends.size() != 2 || !start || !end || *start >= *end) {
    throw UsageError(
        "bad --span {:?}: give a start and a later end, such as 1000:2000 (ticks), 40us:45us or "
        "1ms:",
        text);
  }
  return {*start, *end};
}

Route parse_route(const std::string& text, std::uint32_t ranks) {
  const std::vector<std::string> ends = split_at(text, ":");
  const auto rank_in = [&](const std::string& end) -> std::optional<torus::Rank> {
    const auto rank = parse_number<std::uint32_t>(end);
    if (ends.size() != 2 || (rank ? *rank >= ranks : !boost::iequals(end, "all"))) {
      throw UsageError("bad --follow {:?}: give FROM:TO, each a rank from 0 to {} or `all`", text,
                       ranks - 1);
    }
    return rank ? std::optional{torus::Rank{*rank}} : std::nullopt;
  };
  return {rank_in(ends.front()), rank_in(ends.back())};
}

torus::NodeId parse_node(const std::string& text, const torus::Shape& shape) {
  const std::vector<std::string> parts = split_at(text, ",");
  torus::Coordinates at = shape.size;
  if (parts.size() == at.size()) {
    std::ranges::transform(parts, at.begin(), [](const std::string& part) {
      return parse_number<std::uint32_t>(part).value_or(UINT32_MAX);
    });
  }
  if (!shape.contains(at)) {
    throw UsageError("bad --node {:?}: give X,Y,Z of a node of the {} machine", text,
                     size_text(shape.size));
  }
  return shape.node_at(at);
}

void warn_if_full(Tick full_at, const std::string& path) {
  if (full_at != Tick::never) {
    fmt::print(stderr,
               "toroid: {} had no more room, and is not whole after tick {} ({:.1f} us); see "
               "--span\n",
               path, count_of(full_at), seconds_at(full_at) * 1e6);
  }
}

}  // namespace

void ObservationOptions::add_to(CLI::App& command) {
  auto* const tracing =
      command.add_option("--trace", trace, "Write a timeline for Perfetto")->type_name("FILE");
  command
      .add_option("--follow", followed, "Trace each hop of these ranks' packets; may be repeated")
      ->type_name("FROM:TO")
      ->allow_extra_args(false)
      ->needs(tracing);
  auto* const waving =
      command.add_option("--waves", waves, "Write FST waveforms for GTKWave")->type_name("FILE");
  command.add_option("--node", nodes, "Whose waveforms; 0,0,0 by default, and may be repeated")
      ->type_name("X,Y,Z")
      ->allow_extra_args(false)
      ->needs(waving);
  command.add_option("--span", span, "Of the timeline and waveforms: 1000:2000 (ticks), 40us:45us")
      ->type_name("START:END");
}

std::vector<std::string> ObservationOptions::paths() const {
  std::vector<std::string> all{stats, trace, waves};
  std::erase(all, "");
  return all;
}

std::optional<Scope> ObservationOptions::scope_for(Scope machine) const {
  if (!span.empty() && trace.empty() && waves.empty()) {
    throw UsageError("--span requires --trace or --waves");
  }
  if (paths().empty()) {
    return std::nullopt;
  }
  Scope scope = std::move(machine);
  scope.counts = !stats.empty();
  scope.traces = !trace.empty();
  scope.span = span.empty() ? Span{} : parse_span(span);
  for (const std::string& route : followed) {
    scope.followed.push_back(parse_route(route, scope.ranks));
  }
  std::set<torus::NodeId> chosen;
  for (const std::string& node : nodes) {
    chosen.insert(parse_node(node, scope.shape));
  }
  if (chosen.size() > most_wave_nodes) {
    throw UsageError("--waves has a limit of {} nodes", most_wave_nodes);
  }
  if (!waves.empty() && chosen.empty()) {
    chosen.insert(torus::NodeId{0});
  }
  scope.wave_nodes.assign(chosen.begin(), chosen.end());
  return scope;
}

void ObservationOptions::write_trace_and_waves(const Findings& found, const Scope& scope,
                                               const std::string& title) const {
  if (!trace.empty()) {
    write_file(trace, [&](std::ostream& file) { write_trace(file, found.timeline, scope, title); });
    warn_if_full(found.timeline.full_at, trace);
  }
  if (!waves.empty()) {
    write_waves(waves, found.waves, scope);
    for (const WaveLog& log : found.waves) {
      warn_if_full(log.full_at, waves);
    }
  }
}

}  // namespace toroid::sim
