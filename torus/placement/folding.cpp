// Folds a grid into a box of places. Each of the grid's axes is split into factors, one for each
// of the box's four axes (the core is the fourth), and snakes through them so that neighbours stay
// a step apart. Grid axes that share an axis of the box nest, the inner with the shorter steps.
#include <algorithm>
#include <utility>

#include "contest.hpp"

namespace toroid::torus {
namespace {

constexpr unsigned box_axes = axes + 1;
using Lengths = std::array<std::uint32_t, box_axes>;

std::uint32_t along(const Place& place, unsigned axis) {
  return axis < axes ? place.node[axis] : place.core;
}

struct Fold {
  /// How one of the grid's axes lies in the box.
  struct Snake {
    Lengths factors, strides;
    std::array<unsigned, box_axes> order;  ///< The fastest first.
  };

  std::array<Snake, Grid::most_axes> snakes;
  std::uint64_t cost = UINT64_MAX;  ///< The sum of the squares of the steps' lengths.
};

class Folder {
 public:
  Folder(Contest& contest, const Grid& grid) : contest_{contest}, grid_{grid} {}

  bool find_box() {
    std::uint64_t volume = 1;
    for (unsigned axis = 0; axis < box_axes; ++axis) {
      const auto [least, most] = std::ranges::minmax(
          contest_.problem.places, {}, [&](const Place& place) { return along(place, axis); });
      low_[axis] = along(least, axis);
      lengths_[axis] = along(most, axis) - low_[axis] + 1;
      volume *= lengths_[axis];
    }
    return volume == contest_.tasks();
  }

  void try_every_split() { split(0, 0, grid_.sizes[0], lengths_); }

  void enter_best() {
    const std::span place_in_box = contest_.workspace.array<std::uint32_t>(contest_.tasks());
    const std::span place_of_task = contest_.workspace.array<std::uint32_t>(contest_.tasks());
    for (std::uint32_t place = 0; place < contest_.tasks(); ++place) {
      Lengths at{};
      for (unsigned axis = 0; axis < box_axes; ++axis) {
        at[axis] = along(contest_.problem.places[place], axis) - low_[axis];
      }
      place_in_box[index_in_box(at)] = place;
    }
    do {
      Fold& fold = *std::ranges::min_element(best_, {}, &Fold::cost);
      if (std::exchange(fold.cost, UINT64_MAX) == UINT64_MAX) {
        return;
      }
      for (std::uint32_t task = 0; task < contest_.tasks(); ++task) {
        place_of_task[task] = place_in_box[index_in_box(position_of(fold, task))];
      }
      contest_.enter(place_of_task);
    } while (!contest_.is_settled());
  }

 private:
  [[nodiscard]] std::uint32_t index_in_box(const Lengths& at) const {
    return at[0] + lengths_[0] * (at[1] + lengths_[1] * (at[2] + lengths_[2] * at[3]));
  }

  [[nodiscard]] Lengths position_of(const Fold& fold, std::uint32_t task) const {
    Lengths at{};
    for (unsigned line = Grid::most_axes; line-- != 0; task /= grid_.sizes[line]) {
      const Fold::Snake& snake = fold.snakes[line];
      std::uint32_t rest = task % grid_.sizes[line];
      for (const unsigned axis : snake.order) {
        const std::uint32_t digit = rest % snake.factors[axis];
        rest /= snake.factors[axis];
        at[axis] += (rest % 2 == 0 ? digit : snake.factors[axis] - 1 - digit) * snake.strides[axis];
      }
    }
    return at;
  }

  /// Deals what is left of grid axis `line` to the box's axes from `axis` on.
  void split(unsigned line, unsigned axis, std::uint32_t left, Lengths room) {
    if (axis == box_axes) {
      if (left == 1 && line + 1 < Grid::most_axes) {
        split(line + 1, 0, grid_.sizes[line + 1], room);
      } else if (left == 1) {
        try_every_nesting();
      }
      return;
    }
    const std::uint32_t whole = room[axis];
    for (std::uint32_t factor = 1; factor <= std::min(left, whole); ++factor) {
      if (left % factor == 0 && whole % factor == 0) {
        fold_.snakes[line].factors[axis] = factor;
        room[axis] = whole / factor;
        split(line, axis + 1, left / factor, room);
      }
    }
  }

  void try_every_nesting() {
    std::array<unsigned, Grid::most_axes> inner_first{0, 1, 2, 3};
    const auto in_use = std::partition(inner_first.begin(), inner_first.end(),
                                       [&](unsigned line) { return grid_.sizes[line] == 1; });
    while (std::next_permutation(in_use, inner_first.end())) {
    }
    do {
      Lengths strides{1, 1, 1, 1};
      fold_.cost = 0;
      for (const unsigned line : inner_first) {
        Fold::Snake& snake = fold_.snakes[line];
        snake.strides = strides;
        std::ranges::transform(strides, snake.factors, strides.begin(),
                               [](std::uint32_t a, std::uint32_t b) { return a * b; });
        fold_.cost +=
            choose_order(snake, grid_.wraps[line]) * (contest_.tasks() / grid_.sizes[line]);
      }
      keep_if_good();
    } while (std::next_permutation(in_use, inner_first.end()));
  }

  [[nodiscard]] std::uint64_t length_of(unsigned axis, std::uint32_t apart) const {
    return axis < axes
               ? std::uint64_t{contest_.hops(axis, apart)} * contest_.problem.axis_slowdown[axis]
               : 0;
  }

  /// The shortest steps are taken most often, but the slowest axis decides how far the ends are
  /// apart.
  std::uint64_t choose_order(Fold::Snake& snake, bool wraps) const {
    std::array<unsigned, box_axes> by_step{0, 1, 2, 3};
    for (auto* rest = by_step.begin(); rest != by_step.end(); ++rest) {
      std::iter_swap(rest, std::ranges::min_element(rest, by_step.end(), {}, [&](unsigned axis) {
                       return snake.factors[axis] == 1 ? 0
                                                       : 1 + length_of(axis, snake.strides[axis]);
                     }));
    }
    std::uint64_t least = UINT64_MAX;
    for (unsigned slowest = box_axes;
         slowest-- != 0 &&
         (least == UINT64_MAX || (wraps && snake.factors[by_step[slowest]] != 1));) {
      std::array order = by_step;
      for (unsigned place = slowest; place + 1 < box_axes; ++place) {
        std::swap(order[place], order[place + 1]);
      }
      if (const std::uint64_t cost = cost_of(snake, order, wraps); cost < least) {
        least = cost;
        snake.order = order;
      }
    }
    return least;
  }

  [[nodiscard]] std::uint64_t cost_of(const Fold::Snake& snake,
                                      const std::array<unsigned, box_axes>& order,
                                      bool wraps) const {
    std::uint64_t cost = 0;
    std::uint64_t ends_apart = 0;
    std::uint64_t passes = 1;
    for (unsigned place = box_axes; place-- != 0; passes *= snake.factors[order[place]]) {
      const unsigned axis = order[place];
      if (snake.factors[axis] != 1) {
        const std::uint64_t step = length_of(axis, snake.strides[axis]);
        cost += passes * (snake.factors[axis] - 1) * step * step;
        ends_apart += passes % 2 * length_of(axis, (snake.factors[axis] - 1) * snake.strides[axis]);
      }
    }
    return cost + (wraps ? ends_apart * ends_apart : 0);
  }

  /// Folds of one cost are mostly mirror images, so only the first is kept.
  void keep_if_good() {
    Fold& worst = *std::ranges::max_element(best_, {}, &Fold::cost);
    if (fold_.cost < worst.cost && std::ranges::count(best_, fold_.cost, &Fold::cost) == 0) {
      worst = fold_;
    }
  }

  Contest& contest_;
  const Grid& grid_;
  Lengths low_{}, lengths_{};
  Fold fold_{};
  std::array<Fold, 6> best_{};
};

/// Also notes which of the grid's axes the flows wrap round.
std::uint64_t weight_on_steps(std::span<const Flow> flows, std::size_t spacing, Grid& grid) {
  std::uint64_t weight = 0;
  for (std::size_t index = 0; index < flows.size(); index += spacing) {
    const auto [low, high] = std::minmax(flows[index].from, flows[index].to);
    std::uint32_t stride = 1;
    for (unsigned line = Grid::most_axes; line-- != 0; stride *= grid.sizes[line]) {
      const std::uint32_t span = stride * grid.sizes[line];
      if (low / span == high / span && low != high &&
          (high - low == stride || high - low == span - stride)) {
        grid.wraps[line] |= high - low != stride;
        weight += flows[index].weight;
      }
    }
  }
  return weight;
}

}  // namespace

void fold_grid(Contest& contest, const Grid& grid) {
  if (Folder folder{contest, grid}; folder.find_box()) {
    folder.try_every_split();
    folder.enter_best();
  }
}

std::optional<Grid> grid_in(std::span<const Flow> flows, std::uint32_t tasks) {
  // A spacing with no small factor samples every direction of a stencil.
  const std::size_t spacing = flows.size() / 512 / 6 * 6 + 1;
  std::uint64_t to_beat = 0;
  for (std::size_t index = 0; index < flows.size(); index += spacing) {
    to_beat += flows[index].weight;
  }
  to_beat /= 2;
  std::optional<Grid> best;
  for (std::uint32_t inner = 1; inner <= tasks; ++inner) {
    for (std::uint32_t middle = 1; tasks % inner == 0 && middle <= tasks / inner; ++middle) {
      Grid grid{{1, tasks / inner / middle, middle, inner}};
      if (tasks / inner % middle != 0) {
        continue;
      }
      if (const std::uint64_t weight = weight_on_steps(flows, spacing, grid); weight > to_beat) {
        to_beat = weight;
        best = grid;
      }
    }
  }
  return best;
}

}  // namespace toroid::torus
