// toroid traffic: drives synthetic packets through the routers.
#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/options/network.hpp"
#include "cli/options/observation.hpp"
#include "cli/output_files.hpp"
#include "cli/progress_line.hpp"
#include "input/usage_error.hpp"
#include "job/ending/interruption.hpp"
#include "machine/geometry.hpp"
#include "team/hosts.hpp"
#include "traffic/bounds.hpp"
#include "traffic/packet_file.hpp"

namespace toroid::sim {
namespace {

using Json = nlohmann::ordered_json;

const std::map<std::string, Pattern>& pattern_names() {
  static const std::map<std::string, Pattern> names{
      {"uniform", Pattern::uniform},    {"neighbour", Pattern::neighbour},
      {"neighbor", Pattern::neighbour}, {"transpose", Pattern::transpose},
      {"tornado", Pattern::tornado},    {"hotspot", Pattern::hotspot},
      {"hot-spot", Pattern::hotspot}};
  return names;
}

struct TrafficOptions {
  NetworkOptions network;
  ObservationOptions observation;
  std::string shape = "8x8x8";
  std::string pattern = "uniform";
  std::string routing = "adaptive";
  std::vector<double> loads{0.3};
  bool sweep = false;
  std::uint32_t ticks = 10'000;
  std::string packet_file;
  bool json = false;
};

Experiment experiment_for(const TrafficOptions& options) {
  Experiment experiment;
  experiment.machine = options.network.describe();
  if (!experiment.machine.faults.stops.empty()) {
    throw UsageError("--fault stop is for programs; for traffic, cut the node's links");
  }
  if (!experiment.machine.faults.slowdowns.empty()) {
    throw UsageError("--fault slow is for programs; traffic uses no core");
  }
  experiment.shape = {parse_size(options.shape), !options.network.mesh};
  experiment.seed = options.network.seed;
  experiment.threads = options.network.threads;
  experiment.pattern = pattern_names().at(options.pattern);
  experiment.routing = routing_names().at(options.routing);
  if (options.packet_file.empty()) {
    experiment.ticks = options.ticks;
  } else {
    experiment.chosen = read_packet_file(options.packet_file, experiment.shape, experiment.routing);
    if (experiment.machine.faults.torus_starts_cut() &&
        std::ranges::any_of(*experiment.chosen, &ChosenPacket::deposit)) {
      throw UsageError("{}: a machine with dead links takes no deposit packets",
                       options.packet_file);
    }
  }
  return experiment;
}

std::vector<double> loads_for(const TrafficOptions& options) {
  if (!options.packet_file.empty()) {
    return {0};
  }
  if (options.sweep) {
    return {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0};
  }
  for (const double load : options.loads) {
    if (!(load >= 0 && load <= hal::size::ports)) {
      throw UsageError("--load {} is not from 0 to {} beats per node per tick", load,
                       hal::size::ports.value);
    }
  }
  return options.loads;
}

Json as_json(const TrafficOptions& options, const Experiment& experiment,
             const Measurement& result) {
  Json json{{"format", traffic_format},
            {"shape", size_text(experiment.shape.size)},
            {"mesh", options.network.mesh},
            {"pattern", experiment.chosen ? "file" : options.pattern},
            {"routing", options.routing},
            {"seed", experiment.seed},
            {"ticks", count_of(result.ticks)},
            {"injection_ticks", experiment.ticks},
            {"offered", experiment.load},
            {"accepted", result.accepted},
            {"mean_latency_ticks", result.mean_latency_ticks},
            {"mean_hops", result.mean_hops},
            {"injected_packets", result.injected_packets},
            {"delivered_packets", result.delivered_packets},
            {"retransmissions", result.links.retries},
            {"failed_checks", result.links.damage},
            {"digest", fmt::format("{:016x}", result.digest)}};
  for (const Arrival& arrival : result.arrivals) {
    json["arrivals"].push_back(
        {{"packet", arrival.packet + 1}, {"at", arrival.at}, {"tick", count_of(arrival.tick)}});
  }
  return json;
}

void print_arrivals(const std::vector<ChosenPacket>& packets, const Measurement& result) {
  constexpr std::string_view row = "{:>6} {:>13} {:>13} {:>8} {:>8} {:>8}\n";
  fmt::print(row, "packet", "from", "at", "sent", "arrived", "latency");
  for (const Arrival& arrival : result.arrivals) {
    const ChosenPacket& packet = packets[arrival.packet];
    fmt::print(row, arrival.packet + 1, place_text(packet.from), place_text(arrival.at),
               count_of(packet.tick), count_of(arrival.tick), arrival.tick - packet.tick);
  }
}

void print_row(const Experiment& experiment, const Measurement& result, bool first) {
  if (first) {
    fmt::print("offered accepted  latency   hops   injected  delivered      ticks\n");
  }
  fmt::print("{:7.3f} {:8.3f} {:8.1f} {:6.2f} {:10} {:10} {:10}\n", experiment.load,
             result.accepted, result.mean_latency_ticks, result.mean_hops, result.injected_packets,
             result.delivered_packets, count_of(result.ticks));
  std::fflush(stdout);
}

bool drained(const Measurement& result) {
  if (!result.fault.empty()) {
    fmt::print(stderr, "toroid: {}\n", result.fault);
    return false;
  }
  if (result.residue.packets == 0 && result.residue.missing_tokens == 0) {
    return true;
  }
  fmt::print(
      stderr,
      "toroid: deadlock at tick {}: {} packets cannot move, and {} tokens have not returned\n",
      count_of(result.ticks), result.residue.packets, result.residue.missing_tokens);
  if (!result.deadlock.empty()) {
    fmt::print(stderr, "toroid: the cycle of full buffers:\n  {}\n",
               fmt::join(result.deadlock, "\n  "));
  }
  return false;
}

/// Nodes stand for ranks, with X varying fastest.
std::optional<Scope> scope_for(const TrafficOptions& options, const torus::Shape& shape,
                               std::size_t loads) {
  std::optional<Scope> scope =
      options.observation.scope_for({shape, {shape, 1, {0, 1, 2, 3}}, shape.nodes()});
  if (scope && loads > 1) {
    throw UsageError("--trace and --waves are for one load, and not a sweep");
  }
  if (scope && scope->traces && scope->followed.empty()) {
    scope->followed.emplace_back();
  }
  std::vector<std::string> inputs = options.network.paths();
  inputs.push_back(options.packet_file);
  require_writable(options.observation.paths(), inputs);
  return scope;
}

int run_traffic(const TrafficOptions& options) {
  Experiment experiment = experiment_for(options);
  const std::vector<double> loads = loads_for(options);
  std::optional<Observatory> observatory;
  if (const std::optional<Scope> scope = scope_for(options, experiment.shape, loads.size())) {
    experiment.observatory = &observatory.emplace(*scope);
    defer_interruptions();
  }
  ProgressLine progress;
  experiment.on_progress = [&](Tick now) { progress.update(now); };

  Json runs = Json::array();
  bool all_drained = true;
  for (const double load : loads) {
    experiment.load = load;
    const Measurement result = measure(experiment);
    if (!speaks_for_hosts()) {
      continue;
    }
    progress.erase();
    runs.push_back(as_json(options, experiment, result));
    if (!options.json && experiment.chosen) {
      print_arrivals(*experiment.chosen, result);
    } else if (!options.json) {
      print_row(experiment, result, runs.size() == 1);
    }
    all_drained = drained(result) && all_drained;
    if (observatory) {
      options.observation.write_trace_and_waves(observatory->finish(result.ticks),
                                                observatory->scope(), "toroid traffic");
    }
  }
  if (options.json && !experiment.chosen) {
    const Bounds bounds = bounds_of(experiment);
    for (Json& run : runs) {
      run["saturation_load"] = bounds.saturation_load;
      run["least_latency_ticks"] = bounds.least_latency_ticks;
    }
  }
  if (options.json && speaks_for_hosts()) {
    const Json whole =
        runs.size() == 1 ? runs[0] : Json{{"format", traffic_format}, {"sweep", runs}};
    fmt::print("{}\n", whole.dump(2));
  }
  return all_drained ? 0 : 1;
}

}  // namespace

void add_traffic_command(CLI::App& app, int& status) {
  auto options = std::make_shared<TrafficOptions>();
  CLI::App& command = *app.add_subcommand("traffic", "Drive synthetic packets through the routers");
  command.add_option("--shape", options->shape, "Size of the machine")
      ->type_name("XxYxZ")
      ->capture_default_str();
  auto* pattern = command.add_option("--pattern", options->pattern, "Where packets go")
                      ->transform(CLI::IsMember(pattern_names(), CLI::ignore_case))
                      ->capture_default_str();
  command.add_option("--routing", options->routing, "Which channels they take")
      ->transform(CLI::IsMember(routing_names(), CLI::ignore_case))
      ->capture_default_str();
  auto* load =
      command.add_option("--load", options->loads, "Beats per node per tick; a list is a sweep")
          ->delimiter(',')
          ->capture_default_str();
  auto* sweep =
      command.add_flag("--sweep", options->sweep, "Loads from 0.1 to 1.0")->excludes(load);
  auto* ticks =
      command
          .add_option("--ticks", options->ticks, "How long to inject; the first quarter is warm-up")
          ->check(CLI::Range(1, INT32_MAX))
          ->capture_default_str();
  command.add_option("--packets", options->packet_file, "Send just the packets in this TOML file")
      ->type_name("FILE")
      ->excludes(pattern, load, sweep, ticks);
  command.add_flag("--json", options->json, "Print JSON");
  options->network.add_to(command);
  options->observation.add_to(command);
  command.footer("Example: toroid traffic --shape 8x8x8 --pattern tornado --sweep");
  command.callback([options, &status] { status = run_traffic(*options); });
}

}  // namespace toroid::sim
