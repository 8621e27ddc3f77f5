#include "traffic/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <numeric>

#include "job/ending/interruption.hpp"
#include "machine/geometry.hpp"
#include "model/calendar.hpp"
#include "observe/observatory.hpp"
#include "team/launch.hpp"

namespace toroid::sim {
namespace {

constexpr unsigned lanes_per_class = hal::size::lanes / 2;

/// One partition's share of the work and of the sums.
struct Share {
  Calendar sources;
  std::uint64_t injected = 0, delivered = 0;
  std::uint64_t steady_beats = 0;        // delivered after warm-up and before the drain
  std::uint64_t timed = 0, latency = 0;  // of packets born after warm-up
  std::vector<Arrival> arrivals;
  std::optional<torus::NodeId> faulted;
};

/// A node's source and sink. The source's queue has no bound: it is just the next packet's time of
/// birth, which falls behind when the router has no room.
class Terminal : public Board {
 public:
  Terminal(const Experiment& experiment, torus::NodeId id, Share& share)
      : experiment_{experiment},
        id_{id},
        share_{share},
        random_{experiment.seed, torus::index_of(id)} {}

  void add_chosen(std::uint32_t packet) { chosen_.push_back(packet); }

  void start() {
    std::ranges::reverse(chosen_);
    draw_birth(Tick{0});
    book(Tick{0});
  }

  void try_to_inject(Partition& partition, Tick now) {
    const ChosenPacket* chosen = chosen_.empty() ? nullptr : &(*experiment_.chosen)[chosen_.back()];
    const Routing routing = chosen != nullptr ? chosen->routing : experiment_.routing;
    Node& node = partition.node(id_);
    if (const auto lane = free_lane(node, routing)) {
      const torus::Header header = chosen != nullptr ? header_for(*chosen) : random_header();
      node.inject(*lane, header);
      partition.wake(id_);
      ++share_.injected;
      if (chosen != nullptr) {
        chosen_.pop_back();
      }
      draw_birth(birth_ + 1);
    }
    book(now + 1);
  }

  void machine_check() override { share_.faulted = std::min(share_.faulted.value_or(id_), id_); }

  void packet_taken(const torus::Header& header, Tick now) override {
    const torus::Coordinates here = experiment_.shape.coordinates_of(id_);
    if (experiment_.chosen) {
      share_.arrivals.push_back({header.words[2], here, now});
    }
    if (here != torus::Coordinates{header[hal::header::x], header[hal::header::y],
                                   header[hal::header::z]}) {
      return;
    }
    const std::uint64_t warm_up = experiment_.ticks / 4;
    const std::uint32_t latency = static_cast<std::uint32_t>(count_of(now)) - header.words[3];
    ++share_.delivered;
    if (count_of(now) >= warm_up && count_of(now) < experiment_.ticks) {
      share_.steady_beats += beats_of(header[hal::header::bytes]);
    }
    if (count_of(now) - latency >= warm_up) {
      ++share_.timed;
      share_.latency += latency;
    }
  }

 private:
  void draw_birth(Tick earliest) {
    if (experiment_.chosen) {
      birth_ = chosen_.empty() ? Tick::never : (*experiment_.chosen)[chosen_.back()].tick;
      return;
    }
    // The gap between successes of a trial at each tick.
    const double chance =
        experiment_.load / static_cast<double>(beats_of(hal::size::payload_bytes));
    const double gap = std::log1p(-random_.fraction()) / std::log1p(-chance);
    const bool in_time = chance > 0 && gap < static_cast<double>(experiment_.ticks);
    birth_ = in_time ? earliest + static_cast<std::uint64_t>(gap) : Tick::never;
  }

  void book(Tick earliest) {
    const Tick when = std::max(birth_, earliest);
    if (when < (experiment_.chosen ? Tick::never : Tick{experiment_.ticks})) {
      share_.sources.book(when, torus::index_of(id_));
    }
  }

  /// Lanes take turns, so that one blocked packet holds up few others.
  std::optional<unsigned> free_lane(const Node& node, Routing routing) {
    const unsigned first = routing == Routing::priority ? lanes_per_class : 0;
    const auto room = static_cast<std::uint8_t>(node.lanes_with_room() >> first);
    if (room == 0) {
      return std::nullopt;
    }
    lane_ = (lane_ + 1 + std::countr_zero(std::rotr(room, lane_ + 1))) % int{lanes_per_class};
    return first + static_cast<unsigned>(lane_);
  }

  [[nodiscard]] torus::Header test_header(torus::Route route, Routing routing, std::uint32_t bytes,
                                          std::uint32_t label) const {
    torus::Header header = torus::Header::make(
        routing == Routing::adaptive ? route.adaptive() : route, hal::kind::test, 0, label,
        static_cast<std::uint32_t>(count_of(birth_)));
    header.words[hal::header::bytes.word] |= hal::header::bytes.pack(bytes);
    return header;
  }

  torus::Header random_header() {
    const torus::Route route{destination_for(experiment_.pattern, experiment_.shape, id_, random_)};
    return test_header(route, experiment_.routing, hal::size::payload_bytes, 0);
  }

  [[nodiscard]] torus::Header header_for(const ChosenPacket& packet) const {
    torus::Route route{packet.to};
    for (const torus::Direction way : packet.hints) {
      route = route.hinted(way);
    }
    return test_header(packet.deposit ? route.depositing() : route, packet.routing, packet.bytes,
                       chosen_.back());
  }

  const Experiment& experiment_;
  torus::NodeId id_;
  Share& share_;
  Random random_;
  Tick birth_ = Tick::never;
  int lane_ = 0;
  std::vector<std::uint32_t> chosen_;  // the next to send is last
};

double ratio(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// One member's part of an experiment.
class TrafficRun final : public Workload {
 public:
  TrafficRun(const Experiment& experiment, const Blueprint& blueprint, Team& team)
      : experiment_{experiment},
        team_{team},
        network_{blueprint, team, *this, experiment.observatory} {
    for (std::uint32_t site = 0; site < network_.partition().size(); ++site) {
      terminals_.emplace_back(experiment, network_.partition().id_of(site), share_);
    }
    if (experiment.chosen) {
      hand_out(*experiment.chosen);
    }
    std::ranges::for_each(terminals_, &Terminal::start);
  }

  /// Every member has the same result.
  Measurement run() {
    Measurement result;
    result.ticks = network_.run();
    result.injected_packets = team_.sum(share_.injected);
    result.delivered_packets = team_.sum(share_.delivered);
    const std::uint64_t steady_ticks = experiment_.ticks - experiment_.ticks / 4;
    result.accepted =
        ratio(team_.sum(share_.steady_beats), steady_ticks * experiment_.shape.nodes());
    const std::uint64_t timed = team_.sum(share_.timed);
    result.mean_latency_ticks = ratio(team_.sum(share_.latency), timed);
    result.digest = network_.tally().digest;
    result.fault = first_fault(result.ticks);
    result.links = link_counts_in(network_);
    result.mean_hops = ratio(result.links.packets, result.injected_packets);
    result.residue = residue_in(network_);
    if (result.residue.packets > 0) {
      result.deadlock = deadlock_cycle(network_);
    } else {
      result.ticks = std::max(result.ticks, Tick{experiment_.ticks});
    }
    result.arrivals = team_.pool_all(share_.arrivals);
    std::ranges::sort(result.arrivals, {}, [](const Arrival& each) {
      return std::tie(each.packet, each.tick, each.at);
    });
    return result;
  }

 private:
  void hand_out(const std::vector<ChosenPacket>& packets) {
    std::vector<std::uint32_t> order(packets.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t packet) { return packets[packet].tick; });
    for (const std::uint32_t packet : order) {
      const torus::NodeId source = experiment_.shape.node_at(packets[packet].from);
      if (network_.partition().owns(source)) {
        board_of(source).add_chosen(packet);
      }
    }
  }

  Terminal& board_of(torus::NodeId id) override {
    return terminals_[network_.partition().site_of(id)];
  }

  Outlook act(Tick now) override {
    share_.sources.serve(now, [&](std::span<const std::uint32_t> nodes) {
      for (const std::uint32_t node : nodes) {
        board_of(torus::NodeId{node}).try_to_inject(network_.partition(), now);
      }
    });
    return {.next_action = share_.sources.next(),
            .packets_out = static_cast<std::int64_t>(share_.injected - share_.delivered),
            .must_stop = share_.faulted || interruption() != 0};
  }

  Tick next_action(Tick now, const Outlook& all) override {
    if (experiment_.on_progress && team_.leads()) {
      experiment_.on_progress(now);
    }
    // Test packets are always taken, so any that an idle network holds will never move.
    return all.network_busy || all.packets_out == 0 ? all.next_action : Tick::never;
  }

  std::string first_fault(Tick end) {
    Parcel faults;
    if (network_.failed_an_assertion()) {
      push_text(faults, assertion_text(end));
    } else if (const std::optional<torus::NodeId> node = share_.faulted) {
      push_text(faults,
                fmt::format("node {}: {}", place_text(experiment_.shape.coordinates_of(*node)),
                            fault_at(network_, *node).text));
    } else if (interruption() != 0) {
      push_text(faults, interruption_text(end));
    }
    std::string first;
    for (faults = team_.pool(faults); !faults.empty();) {
      first = pop_text(faults);
    }
    return first;
  }

  const Experiment& experiment_;
  Team& team_;
  Share share_;
  std::deque<Terminal> terminals_;
  Network network_;
};

}  // namespace

Measurement measure(const Experiment& experiment) {
  require_room_for(experiment.shape);
  const Blueprint blueprint{experiment.machine, experiment.shape, experiment.seed};
  const TeamPlan members = plan_team(experiment.shape.nodes(), experiment.threads);
  return result_of_team(members, [&](Team& team) {
    Measurement own = TrafficRun{experiment, blueprint, team}.run();
    if (members.as_processes && experiment.observatory != nullptr) {
      experiment.observatory->gather(team, own.ticks);
    }
    return own;
  });
}

}  // namespace toroid::sim
