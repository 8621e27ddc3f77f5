// All that observers yield at the end of a run, as plain data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "observe/findings/counters.hpp"

namespace toroid::sim {

/// A node's router takes in at most one new packet a tick.
struct PacketId {
  torus::NodeId source{};
  Tick injected{};

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy takes the comparison's 0 for a pointer.
  friend auto operator<=>(const PacketId&, const PacketId&) = default;
};

/// One call, or several of the same that polled in vain one after another.
struct CallEvent {
  torus::Rank rank{};
  std::string name;
  std::uint64_t start_cycle = 0;
  std::uint64_t end_cycle = 0;
  std::uint64_t waiting_cycles = 0;
  std::uint64_t count = 1;
  std::size_t depth = 0;              ///< How many calls it is inside.
  std::uint64_t last_poll_cycle = 0;  ///< When it last looked for a packet; 0 if never, or in vain.
};

/// A message has left, with this as its last packet.
struct SendEvent {
  PacketId packet;
  torus::Rank rank{};
  Tick posted{};
  std::string protocol;
  std::uint64_t bytes = 0;
};

/// Such a packet has reached a rank's memory.
struct ArrivalEvent {
  PacketId packet;
  torus::Rank rank{};
  Tick at{};
};

/// A followed packet's stay in one router.
struct HopEvent {
  static constexpr std::uint32_t to_dma = hal::size::ports;

  PacketId packet;
  torus::NodeId node{};
  Tick arrived{};
  Tick left{};
  std::uint32_t output = 0;
  std::uint32_t channel = 0;
  std::uint32_t bytes = 0;
  std::uint64_t ticks_on_link = 0;
};

struct Timeline {
  std::vector<CallEvent> calls;
  std::vector<SendEvent> sends;
  std::vector<ArrivalEvent> arrivals;
  std::vector<HopEvent> hops;
  Tick full_at = Tick::never;  ///< When some rank or node first had no room for an event.
};

/// A node's inputs at each edge since its reset. observe/node/wave_log.hpp has the form.
struct WaveLog {
  torus::NodeId node{};
  std::vector<std::uint32_t> words;
  Tick full_at = Tick::never;
};

struct Findings {
  /// Adds those of other nodes of the same run. The order of merging does not matter.
  void merge(Findings other);

  Counters counters;
  Timeline timeline;
  std::vector<WaveLog> waves;
};

/// For a journey between processes.
std::string as_text(const Findings& findings);
Findings findings_in(std::string_view text);

}  // namespace toroid::sim
