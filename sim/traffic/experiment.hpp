// Drives packets into the routers through the nodes' test pins, with no firmware, and measures
// them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/inspection.hpp"
#include "traffic/patterns.hpp"

namespace toroid::sim {

class Observatory;

/// Of what `toroid traffic --json` prints.
inline constexpr int traffic_format = 1;

enum class Routing { adaptive, deterministic, priority };

struct ChosenPacket {
  Tick tick{};
  torus::Coordinates from{};
  torus::Coordinates to{};
  std::uint32_t bytes = hal::size::payload_bytes;
  Routing routing = Routing::adaptive;
  std::vector<torus::Direction> hints;
  bool deposit = false;
};

struct Experiment {
  Description machine;
  torus::Shape shape;
  std::uint64_t seed = 0;
  unsigned threads = 1;  ///< 0 leaves it to the model.

  Pattern pattern = Pattern::uniform;
  Routing routing = Routing::adaptive;
  double load = 0;          ///< Beats per node per tick.
  std::uint64_t ticks = 0;  ///< For how long to inject. The first quarter is warm-up.

  /// If present, these are sent in place of the pattern.
  std::optional<std::vector<ChosenPacket>> chosen;

  Observatory* observatory = nullptr;

  /// Called at each tick that is simulated.
  std::function<void(Tick)> on_progress;
};

struct Arrival {
  std::uint32_t packet;  ///< An index into `chosen`.
  torus::Coordinates at;
  Tick tick;
};

struct Measurement {
  Tick ticks{};  ///< Including the drain.
  double accepted = 0;
  double mean_latency_ticks = 0;
  double mean_hops = 0;
  std::uint64_t injected_packets = 0;
  std::uint64_t delivered_packets = 0;
  std::uint64_t digest = 0;
  LinkCounts links;
  std::string fault;  ///< What ended the run early, if anything did.
  Residue residue;
  std::vector<std::string> deadlock;
  std::vector<Arrival> arrivals;  ///< Of chosen packets, in their order, deposits included.
};

Measurement measure(const Experiment& experiment);

}  // namespace toroid::sim
