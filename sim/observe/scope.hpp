// What a run's observers are asked to watch.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "model/tick.hpp"
#include "torus/rank_map.hpp"

namespace toroid::sim {

/// From `start` up to but not including `end`.
struct Span {
  Tick start{};
  Tick end = Tick::never;

  [[nodiscard]] bool holds(Tick tick) const { return tick >= start && tick < end; }
};

/// The packets from one rank to another. A rank that is left out stands for all.
struct Route {
  std::optional<torus::Rank> from, to;
};

struct Scope {
  torus::Shape shape;
  torus::RankMap map;
  std::uint32_t ranks = 0;
  std::uint32_t ranks_per_node = 1;

  bool counts = false;
  bool traces = false;
  Span span{};  ///< Of the trace and the waves.
  std::vector<Route> followed{};
  std::vector<torus::NodeId> wave_nodes{};

  /// Firmware that drives the DMA engine itself may use a core that has no rank.
  [[nodiscard]] std::optional<torus::Rank> rank_at(const torus::Place& place) const {
    const torus::Rank rank = map.rank_at(place);
    const bool is_there = place.core < ranks_per_node && torus::index_of(rank) < ranks;
    return is_there ? std::optional{rank} : std::nullopt;
  }

  [[nodiscard]] bool follows(const torus::Place& from, const torus::Place& to) const {
    return std::ranges::any_of(followed, [&](const Route& route) {
      return (!route.from || route.from == rank_at(from)) && (!route.to || route.to == rank_at(to));
    });
  }
};

/// Events of one kind, of one rank or node. Each has an equal share of the trace's room, so that
/// what is kept does not depend on how the machine is cut into partitions.
template <typename Event>
class EventLog {
 public:
  static constexpr std::size_t room_for_all = 2'000'000;

  explicit EventLog(const Scope& scope) : room_{room_for_all / std::max(scope.ranks, 1U) + 64} {}

  void add(Event event, Tick now) {
    if (events_.size() < room_) {
      events_.push_back(std::move(event));
    } else {
      full_at_ = std::min(full_at_, now);
    }
  }

  [[nodiscard]] bool is_full() const { return full_at_ != Tick::never; }
  [[nodiscard]] Event* newest() { return events_.empty() ? nullptr : &events_.back(); }

  void move_to(std::vector<Event>& all, Tick& full_at) {
    std::ranges::move(events_, std::back_inserter(all));
    events_ = {};
    full_at = std::min(full_at, full_at_);
  }

 private:
  std::size_t room_;
  std::vector<Event> events_;
  Tick full_at_ = Tick::never;
};

}  // namespace toroid::sim
