#include "traffic/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <numeric>

#include "job/interruption.hpp"
#include "machine/geometry.hpp"
#include "model/calendar.hpp"
#include "observe/observatory.hpp"

namespace toroid::sim {
namespace {

constexpr unsigned lanes_per_class = hal::size::lanes / 2;

/// One partition's share of the work and of the sums.
struct alignas(64) Share {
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

  void machine_check() override { share_.faulted = share_.faulted.value_or(id_); }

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

class TrafficRun : public Workload {
 public:
  explicit TrafficRun(const Experiment& experiment)
      : experiment_{experiment},
        network_{{experiment.machine,
                  experiment.shape,
                  experiment.seed,
                  [this](torus::NodeId id) -> Board& { return terminals_[torus::index_of(id)]; },
                  {},
                  probes_of(experiment.observatory)},
                 experiment.threads},
        shares_(network_.partitions()) {
    for (std::uint32_t node = 0; node < experiment.shape.nodes(); ++node) {
      const torus::NodeId id{node};
      terminals_.emplace_back(experiment, id, shares_[network_.partition_of(id)]);
    }
    if (experiment.chosen) {
      hand_out(*experiment.chosen);
    }
    std::ranges::for_each(terminals_, &Terminal::start);
  }

  Measurement run() {
    Measurement result;
    result.ticks = network_.run(*this);
    result.injected_packets = sum(&Share::injected);
    result.delivered_packets = sum(&Share::delivered);
    const std::uint64_t steady_ticks = experiment_.ticks - experiment_.ticks / 4;
    result.accepted = ratio(sum(&Share::steady_beats), steady_ticks * experiment_.shape.nodes());
    result.mean_latency_ticks = ratio(sum(&Share::latency), sum(&Share::timed));
    result.digest = network_.tally().digest;
    if (const std::optional<torus::NodeId> node = faulted()) {
      result.fault = fmt::format("node {}: {}", place_text(experiment_.shape.coordinates_of(*node)),
                                 fault_at(network_, *node).text);
    }
    if (interruption() != 0) {
      result.fault = interruption_text(result.ticks);
    }
    result.links = link_counts_in(network_);
    result.mean_hops = ratio(result.links.packets, result.injected_packets);
    result.residue = residue_in(network_);
    if (result.residue.packets > 0) {
      result.deadlock = deadlock_cycle(network_);
    } else {
      result.ticks = std::max(result.ticks, Tick{experiment_.ticks});
    }
    for (const Share& share : shares_) {
      result.arrivals.insert(result.arrivals.end(), share.arrivals.begin(), share.arrivals.end());
    }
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
      terminals_[torus::index_of(experiment_.shape.node_at(packets[packet].from))].add_chosen(
          packet);
    }
  }

  void act(unsigned partition, Tick now) override {
    shares_[partition].sources.serve(now, [&](std::uint32_t node) {
      terminals_[node].try_to_inject(network_.owner_of(torus::NodeId{node}), now);
    });
  }

  Tick next_action(Tick now, bool network_busy) override {
    if (experiment_.on_progress) {
      experiment_.on_progress(now);
    }
    if (faulted() || interruption() != 0) {
      network_.stop();
    }
    // Test packets are always taken, so any that an idle network holds will never move.
    Tick next = Tick::never;
    if (network_busy || sum(&Share::injected) == sum(&Share::delivered)) {
      for (const Share& share : shares_) {
        next = std::min(next, share.sources.next());
      }
    }
    return next;
  }

  [[nodiscard]] std::optional<torus::NodeId> faulted() const {
    const auto share =
        std::ranges::find_if(shares_, [](const Share& each) { return each.faulted.has_value(); });
    return share != shares_.end() ? share->faulted : std::nullopt;
  }

  [[nodiscard]] std::uint64_t sum(std::uint64_t Share::*member) const {
    return std::transform_reduce(shares_.begin(), shares_.end(), std::uint64_t{0}, std::plus{},
                                 std::mem_fn(member));
  }

  const Experiment& experiment_;
  Network network_;
  std::vector<Share> shares_;
  std::deque<Terminal> terminals_;
};

}  // namespace

Measurement measure(const Experiment& experiment) { return TrafficRun{experiment}.run(); }

}  // namespace toroid::sim
