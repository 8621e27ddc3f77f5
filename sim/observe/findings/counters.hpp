// What --stats holds beyond a run's totals, as plain data. docs/statistics.md explains each member.
// Times are in ticks unless their names say otherwise.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "hal/map/packets.hpp"
#include "observe/findings/series.hpp"
#include "torus/rank_map.hpp"

namespace toroid::sim {

using ByChannel = std::array<std::uint64_t, hal::size::channels>;

/// One direction of a cable of the torus.
struct LinkCounters {
  torus::Coordinates node{};
  torus::Direction way{};
  std::uint32_t slowdown = 1;
  ByChannel packets{}, bytes{}, beats{}, stalls{};
  Series busy, queued, stalled, retries;
};

struct TreeLinkCounters {
  torus::Coordinates node{};
  std::uint32_t link = 0;
  std::uint64_t beats = 0;
  Series busy, retries;
};

struct DmaCounters {
  torus::Coordinates node{};
  Series reads_stalled, writes_stalled;
};

struct CallCounters {
  void operator+=(const CallCounters& more) {
    count += more.count;
    cycles += more.cycles;
    waiting_cycles += more.waiting_cycles;
  }

  std::uint64_t count = 0;
  std::uint64_t cycles = 0;
  std::uint64_t waiting_cycles = 0;
};

struct Volume {
  void operator+=(const Volume& more) {
    messages += more.messages;
    bytes += more.bytes;
  }

  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
};

struct QueuePeaks {
  std::uint64_t injection = 0;
  std::uint64_t reception = 0;
  std::uint64_t posted = 0;
  std::uint64_t unexpected = 0;
};

struct RankCounters {
  torus::Rank rank{};
  std::map<std::string, CallCounters> calls;
  std::map<std::string, Volume> protocols;
  QueuePeaks peaks;
  std::map<std::uint32_t, std::uint64_t> waited_for_receivers;
  Series computing, working, waiting, fifo_full;
};

struct Traffic {
  torus::Rank from{}, to{};
  std::uint64_t bytes = 0;  ///< Of payload, which includes the message layer's own envelopes.
  std::uint64_t packets = 0;
};

struct Latencies {
  void recut(const Periods& periods);
  Latencies& operator+=(const Latencies& other);

  Histogram transfer, dma, network, hop;
  Series delivered, delivered_ticks;
};

/// Only what was used has an entry.
struct Counters {
  std::uint64_t period_ticks = 0;
  std::vector<LinkCounters> links;
  std::vector<TreeLinkCounters> tree_links;
  std::vector<DmaCounters> dma;
  std::vector<RankCounters> per_rank;
  std::vector<Traffic> traffic;
  Latencies latency;
};

}  // namespace toroid::sim
