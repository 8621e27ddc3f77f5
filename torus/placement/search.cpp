// Placement for traffic of any pattern. It shortens the flows, which is quick to keep track of, and
// leaves the contest to say whether that has relieved the busiest link.
#include <algorithm>

#include "contest.hpp"

namespace toroid::torus {
namespace {

constexpr std::uint32_t none = UINT32_MAX;
constexpr std::uint32_t most_cores = 4;

class Search {
 public:
  explicit Search(Contest& contest) : contest_{contest} {
    std::ranges::fill(first_partner_, 0);
    for (const Flow& flow : problem_.flows) {
      ++first_partner_[flow.from];
      ++first_partner_[flow.to];
    }
    for (std::uint32_t task = 0; task < tasks_; ++task) {
      first_partner_[task + 1] += first_partner_[task];
    }
    for (const Flow& flow : problem_.flows) {
      partners_[--first_partner_[flow.from]] = {flow.to, flow.weight};
      partners_[--first_partner_[flow.to]] = {flow.from, flow.weight};
    }
    std::ranges::fill(place_at_, none);
    for (std::uint32_t place = 0; place < tasks_; ++place) {
      place_at_[slot_of(problem_.places[place])] = place;
    }
  }

  void run() {
    // Growing either finds a regular pattern exactly, in some of its tries, or gives a fair start.
    const std::uint64_t steps_to_grow = std::uint64_t{tasks_} * (tasks_ + partners_.size() / 2);
    std::uint64_t least = UINT64_MAX;
    for (std::uint64_t tries = std::min<std::uint64_t>(problem_.effort / 2 / steps_to_grow, 256);
         tries != 0; --tries) {
      if (const std::uint64_t length = grow(); length < least) {
        least = length;
        contest_.enter(place_of_);
      }
    }
    std::ranges::copy(contest_.best().place_of_task, place_of_.begin());
    for (std::uint32_t task = 0; task < tasks_; ++task) {
      task_at_[place_of_[task]] = task;
    }
    anneal(std::min<std::uint64_t>(problem_.effort / 2 / (4 * partners_.size() / tasks_ + 8),
                                   std::uint64_t{tasks_} * 20'000));
  }

 private:
  struct Partner {
    std::uint32_t task, weight;
  };

  [[nodiscard]] std::uint32_t below(std::uint32_t limit) {
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>((random_ >> 32) * limit >> 32);
  }

  [[nodiscard]] std::size_t slot_of(const Place& place) const {
    return index_of(problem_.shape.node_at(place.node)) * most_cores + place.core;
  }

  [[nodiscard]] std::span<Partner> partners_of(std::uint32_t task) const {
    return partners_.subspan(first_partner_[task], first_partner_[task + 1] - first_partner_[task]);
  }

  /// Of the flows between a task, were it at `place`, and those of `partners` that have a place.
  [[nodiscard]] std::uint64_t length_from(std::uint32_t place,
                                          std::span<const Partner> partners) const {
    const Coordinates& here = problem_.places[place].node;
    std::uint64_t length = 0;
    for (const Partner& partner : partners) {
      const Coordinates& there = problem_.places[place_of_[partner.task]].node;
      for (unsigned axis = 0; axis < axes; ++axis) {
        const std::uint32_t apart =
            std::max(here[axis], there[axis]) - std::min(here[axis], there[axis]);
        length += std::uint64_t{partner.weight} * contest_.hops(axis, apart) *
                  problem_.axis_slowdown[axis];
      }
    }
    return length;
  }

  /// Next is always the task that is most strongly tied to those placed, at its best free place.
  std::uint64_t grow() {
    std::ranges::fill(place_of_, none);
    std::ranges::fill(task_at_, none);
    std::ranges::fill(pull_, 1);
    std::uint64_t total = 0;
    for (std::uint32_t task = below(tasks_), placed = 0; placed < tasks_; ++placed) {
      const std::span partners = partners_of(task);
      const std::span<const Partner> settled{
          partners.begin(),
          std::partition(partners.begin(), partners.end(),
                         [&](const Partner& each) { return place_of_[each.task] != none; })};
      std::uint64_t least = UINT64_MAX;
      std::uint32_t best = 0;
      for (std::uint32_t place = 0, ties = 0; place < tasks_; ++place) {
        const std::uint64_t length =
            task_at_[place] == none ? length_from(place, settled) : UINT64_MAX;
        ties = length < least ? 0 : ties;
        if (length <= least && length != UINT64_MAX && below(++ties) == 0) {
          least = length;
          best = place;
        }
      }
      total += least;
      place_of_[task] = best;
      task_at_[best] = task;
      for (const Partner& partner : partners.subspan(settled.size())) {
        // Among equals, those that were reached first go first, which keeps the placed set compact.
        pull_[partner.task] += (std::uint64_t{partner.weight} << 20) +
                               (pull_[partner.task] == 1 ? tasks_ - placed : 0);
      }
      pull_[task] = 0;
      task = static_cast<std::uint32_t>(std::ranges::max_element(pull_) - pull_.begin());
    }
    return total;
  }

  void swap(std::uint32_t a, std::uint32_t b) {
    std::swap(place_of_[a], place_of_[b]);
    std::swap(task_at_[place_of_[a]], task_at_[place_of_[b]]);
  }

  /// Moves a task next to one of its partners, unless that lengthens the flows by more than
  /// `slack`.
  void try_a_move(std::uint64_t slack) {
    const std::uint32_t end = below(static_cast<std::uint32_t>(partners_.size()));
    const std::uint32_t task = partners_[end].task;
    const std::span partners = partners_of(task);
    const Place& near =
        problem_
            .places[place_of_[partners[below(static_cast<std::uint32_t>(partners.size()))].task]];
    const std::uint32_t way = below(directions.size() + 1);
    const Place wanted{
        way < directions.size() ? problem_.shape.neighbour(near.node, directions[way]) : near.node,
        problem_.places[below(tasks_)].core};
    const std::uint32_t place = place_at_[slot_of(wanted)];
    const std::uint32_t other = place != none ? task_at_[place] : below(tasks_);
    const auto length = [&] {
      return length_from(place_of_[task], partners) +
             length_from(place_of_[other], partners_of(other));
    };
    const std::uint64_t before = length();
    swap(task, other);
    if (length() > before + (slack * below(256) >> 8)) {
      swap(task, other);
    }
  }

  void anneal(std::uint64_t moves) {
    constexpr std::uint64_t stages = 32;
    std::uint64_t weight = 0;
    for (const Partner& partner : partners_) {
      weight += partner.weight;
    }
    // At first a move may lengthen each of a task's flows by about a hop.
    for (std::uint64_t stage = stages; stage-- != 0;) {
      for (std::uint64_t move = 0; move < moves / stages; ++move) {
        try_a_move(weight / tasks_ * stage / stages);
      }
      if (stage < 4) {
        contest_.enter(place_of_);
      }
    }
  }

  Contest& contest_;
  const PlacementProblem& problem_ = contest_.problem;
  std::uint32_t tasks_ = contest_.tasks();
  std::span<std::uint32_t> first_partner_ = contest_.workspace.array<std::uint32_t>(tasks_ + 1);
  std::span<Partner> partners_ = contest_.workspace.array<Partner>(2 * problem_.flows.size());
  std::span<std::uint32_t> place_at_ =
      contest_.workspace.array<std::uint32_t>(problem_.shape.nodes() * most_cores);
  std::span<std::uint32_t> place_of_ = contest_.workspace.array<std::uint32_t>(tasks_);
  std::span<std::uint32_t> task_at_ = contest_.workspace.array<std::uint32_t>(tasks_);
  std::span<std::uint64_t> pull_ = contest_.workspace.array<std::uint64_t>(tasks_);
  std::uint64_t random_ = 1;
};

}  // namespace

void search(Contest& contest) { Search{contest}.run(); }

}  // namespace toroid::torus
