#include "report/files/trace_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "machine/geometry.hpp"

namespace toroid::sim {
namespace {

using Json = nlohmann::json;

constexpr int trace_format = 1;

/// Viewers know tracks as the threads of processes, and want no two threads to share a number.
struct Track {
  enum Group : std::uint32_t { ranks = 1, engines, packets };

  Group group;
  std::uint64_t number;

  [[nodiscard]] std::uint64_t thread() const { return group * 100'000'000ULL + number; }
};

std::uint64_t cycle_at(Tick tick) { return count_of(tick) * hal::cycles_per_tick; }

/// Viewers keep whole nanoseconds.
double nanoseconds_at(std::uint64_t cycle) {
  return std::round(static_cast<double>(cycle) * 1e9 / hal::cycles_per_second);
}

class TraceWriter {
 public:
  TraceWriter(std::ostream& stream, const Timeline& timeline, const Scope& scope)
      : stream_{stream},
        timeline_{timeline},
        scope_{scope},
        by_start_(scope.ranks),
        by_poll_(scope.ranks) {}

  void write(const std::string& title) {
    stream_ << R"({"displayTimeUnit": "ns", "otherData": {"format": )" << trace_format
            << "}, \"traceEvents\": [";
    name_group(Track::ranks, title);
    name_group(Track::engines, "DMA engines");
    name_group(Track::packets, "Followed packets");
    write_calls();
    write_arrows();
    write_packets();
    stream_ << "\n]}\n";
  }

 private:
  using Calls = std::vector<const CallEvent*>;

  /// A moment that lies inside a slice, so that an arrow can start or end there.
  struct Anchor {
    Track track;
    std::uint64_t cycle;
  };

  void put(const Json& event) {
    stream_ << std::exchange(separator_, ",\n")
            << event.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  static Json event(const char* phase, const Track& track, const std::string& name,
                    std::uint64_t cycle) {
    return {{"ph", phase},
            {"pid", track.group},
            {"tid", track.thread()},
            {"name", name},
            {"ts", nanoseconds_at(cycle) / 1000}};
  }

  void name_group(Track::Group group, const std::string& name) {
    Json metadata = event("M", {group, 0}, "process_name", 0);
    metadata["args"]["name"] = name;
    put(metadata);
  }

  void name_track(const Track& track, const std::string& name) {
    if (named_.insert(track.thread()).second) {
      Json metadata = event("M", track, "thread_name", 0);
      metadata["args"]["name"] = name;
      put(metadata);
    }
  }

  /// It ends a nanosecond early, or a viewer's rounding could make it overlap the next.
  void put_slice(const Track& track, const std::string& name, std::uint64_t start,
                 std::uint64_t end, Json details = Json::object()) {
    Json slice = event("X", track, name, start);
    slice["dur"] = std::max(nanoseconds_at(end) - nanoseconds_at(start) - 1, 0.0) / 1000;
    slice["args"] = std::move(details);
    put(slice);
  }

  Track track_of(Track::Group group, torus::Rank rank) {
    const Track track{group, torus::index_of(rank)};
    if (!named_.contains(track.thread())) {
      name_track(track, fmt::format("rank {} at {}", track.number,
                                    place_text(scope_.map.place_of(rank).node)));
    }
    return track;
  }

  void write_calls() {
    for (const CallEvent& call : timeline_.calls) {
      by_start_[torus::index_of(call.rank)].push_back(&call);
      if (call.last_poll_cycle != 0) {
        by_poll_[torus::index_of(call.rank)].push_back(&call);
      }
    }
    for (Calls& calls : by_start_) {
      std::ranges::stable_sort(calls, {}, &CallEvent::start_cycle);
      for (const CallEvent* call : calls) {
        put_slice(track_of(Track::ranks, call->rank), call->name, call->start_cycle,
                  call->end_cycle,
                  {{"calls", call->count}, {"waiting_ns", nanoseconds_at(call->waiting_cycles)}});
      }
    }
  }

  Anchor inside(const CallEvent& call, std::uint64_t cycle) {
    constexpr std::uint64_t margin = 3;
    return {track_of(Track::ranks, call.rank),
            std::max(std::min(cycle + margin, call.end_cycle) - margin, call.start_cycle + 1)};
  }

  /// For an end of an arrow in which no call has a part.
  Anchor on_engine(torus::Rank rank, const char* name, Tick at) {
    const Track track = track_of(Track::engines, rank);
    if (marked_.emplace(rank, at).second) {
      put_slice(track, name, cycle_at(at), cycle_at(at + 1));
    }
    return {track, cycle_at(at) + 1};
  }

  Anchor start_of(const SendEvent& send) {
    // A doorbell takes a tick to reach the engine, and may wait behind those of other cores.
    constexpr std::uint64_t longest_delay = (hal::size::groups + 1) * hal::cycles_per_tick;
    const Calls& calls = by_start_[torus::index_of(send.rank)];
    const std::uint64_t posted = cycle_at(send.posted);
    const std::span earlier{calls.begin(),
                            std::ranges::lower_bound(calls, posted, {}, &CallEvent::start_cycle)};
    const auto call = std::find_if(earlier.rbegin(), earlier.rend(), [&](const CallEvent* each) {
      return each->end_cycle + longest_delay >= posted || each->depth == 0;
    });
    return call != earlier.rend() && (*call)->end_cycle + longest_delay >= posted
               ? inside(**call, posted)
               : on_engine(send.rank, "sends", send.posted);
  }

  Anchor end_of(const SendEvent& send, const ArrivalEvent& arrival) {
    const Calls& calls = by_poll_[torus::index_of(arrival.rank)];
    const auto call =
        std::ranges::lower_bound(calls, cycle_at(arrival.at), {}, &CallEvent::last_poll_cycle);
    const bool one_sided = send.protocol == "put" || send.protocol == "get";
    return !one_sided && call != calls.end() ? inside(**call, cycle_at(arrival.at))
                                             : on_engine(arrival.rank, "receives", arrival.at);
  }

  void write_arrows() {
    std::uint64_t arrows = 0;
    for (const ArrivalEvent& arrival : timeline_.arrivals) {
      const auto send =
          std::ranges::lower_bound(timeline_.sends, arrival.packet, {}, &SendEvent::packet);
      if (send == timeline_.sends.end() || send->packet != arrival.packet) {
        continue;
      }
      const std::string name = fmt::format("{}, {} B", send->protocol, send->bytes);
      ++arrows;
      for (const auto& [phase, anchor] :
           {std::pair{"s", start_of(*send)}, std::pair{"f", end_of(*send, arrival)}}) {
        Json end = event(phase, anchor.track, name, anchor.cycle);
        end.update({{"cat", "message"}, {"id", arrows}, {"bp", "e"}});
        put(end);
      }
    }
  }

  void write_packets() {
    Track track{Track::packets, 0};
    const HopEvent* previous = nullptr;
    for (const HopEvent& hop : timeline_.hops) {
      const bool same_packet = previous != nullptr && previous->packet == hop.packet;
      if (!same_packet) {
        ++track.number;
        name_track(track, fmt::format("{} B from {} at tick {}", hop.bytes,
                                      text_of(hop.packet.source), count_of(hop.packet.injected)));
      }
      if (hop.output != HopEvent::to_dma) {
        write_hop(track, hop);
      } else {
        // A deposit has moved on long before its copy is whole, so the copy is only a moment.
        const bool is_copy = same_packet && previous->arrived == hop.arrived;
        put_slice(track, text_of(hop.node) + " to DMA", cycle_at(is_copy ? hop.left : hop.arrived),
                  cycle_at(hop.left), details_of(hop));
      }
      previous = &hop;
    }
  }

  void write_hop(const Track& track, const HopEvent& hop) {
    const std::string way = direction_text(torus::directions[hop.output]);
    const char* const channel = hal::channel::all[hop.channel].name;
    Json details = details_of(hop);
    details.update({{"output", way},
                    {"channel", channel},
                    {"waited_ticks", hop.left - hop.arrived - 1},
                    {"ticks_on_link", hop.ticks_on_link}});
    put_slice(track, fmt::format("{} {} {}", text_of(hop.node), way, channel),
              cycle_at(hop.arrived), cycle_at(hop.left + 1), details);
    if (hop.left > hop.arrived + 1) {
      put_slice(track, "waits", cycle_at(hop.arrived + 1), cycle_at(hop.left));
    }
  }

  [[nodiscard]] Json details_of(const HopEvent& hop) const {
    return {{"node", text_of(hop.node)}, {"arrived_tick", hop.arrived}, {"left_tick", hop.left}};
  }

  [[nodiscard]] std::string text_of(torus::NodeId node) const {
    return place_text(scope_.shape.coordinates_of(node));
  }

  std::ostream& stream_;
  const Timeline& timeline_;
  const Scope& scope_;
  std::vector<Calls> by_start_, by_poll_;  // for each rank
  std::set<std::uint64_t> named_;
  std::set<std::pair<torus::Rank, Tick>> marked_;
  const char* separator_ = "\n";
};

}  // namespace

void write_trace(std::ostream& stream, const Timeline& timeline, const Scope& scope,
                 const std::string& title) {
  TraceWriter{stream, timeline, scope}.write(title);
}

}  // namespace toroid::sim
