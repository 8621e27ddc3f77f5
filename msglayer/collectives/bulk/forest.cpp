#include "collectives/bulk/forest.hpp"

#include <algorithm>

namespace toroid::msg {
namespace {

bool same(const Coordinates& a, const Coordinates& b) {
  return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/// Narrows a box along an axis to the region, of some level, that holds a coordinate.
void narrow(Box& box, const torus::Hierarchy& hierarchy, unsigned axis, unsigned level,
            std::uint32_t at) {
  const std::uint32_t part = hierarchy.part_of(at, axis, level);
  box.low[axis] = std::max(box.low[axis], hierarchy.start_of(part, axis, level));
  box.high[axis] = std::min(box.high[axis], hierarchy.start_of(part + 1, axis, level) - 1);
}

/// The part of a footprint that is in the same innermost region as a node.
Box home_of(const Footprint& footprint, const Coordinates& node) {
  Box home = footprint.box;
  for (unsigned axis = 0; axis < torus::axes; ++axis) {
    narrow(home, footprint.hierarchy, axis, torus::Hierarchy::levels - 1, node[axis]);
  }
  return home;
}

}  // namespace

/// Fills in the branch of the member that speaks for a node.
class Grower {
 public:
  Grower(const Forest& forest, Branch& branch)
      : forest_{forest},
        footprint_{forest.footprint_},
        branch_{branch},
        here_{forest.job_.place.node} {}

  void grow_rectangle(const Forest::Sweep& sweep);
  void grow_multilevel(unsigned stripe);

  /// `sign` is the direction of a route along one axis; 0 means towards `node` without wrapping.
  [[nodiscard]] Edge edge_to(const Coordinates& node, unsigned core, int sign = 0) const;

  void add(const Edge& edge, unsigned slot) {
    branch_.down[branch_.edge_count++] = edge;
    branch_.children |= std::uint64_t{1} << slot;
  }

  [[nodiscard]] unsigned leader_at(const Coordinates& node) const {
    return same(node, forest_.root_.node) ? forest_.root_.core : footprint_.leader_at(node);
  }

  /// The first slots are for the cores of a node.
  static constexpr unsigned first_node_slot = hal::size::groups;

 private:
  [[nodiscard]] bool is_present(const Coordinates& node) const {
    return footprint_.cores_at(node) != 0 && !(shuns_root_ && same(node, forest_.root_.node));
  }
  [[nodiscard]] unsigned slot_along(unsigned axis, int sign) const {
    return first_node_slot + axis + (footprint_.is_torus || sign > 0 ? 0 : torus::axes);
  }

  void set_parent(const Coordinates& node, int sign, unsigned slot) {
    branch_.up = edge_to(node, leader_at(node), sign);
    branch_.slot = slot;
  }

  void take_part_in_line(unsigned axis, int sign);
  [[nodiscard]] bool next_cut(const Box& box, const Coordinates& holder, Box& near, Box& far) const;
  [[nodiscard]] bool find_entry(const Box& box, Coordinates& node) const;

  const Forest& forest_;
  const Footprint& footprint_;
  Branch& branch_;
  const Coordinates& here_;
  bool shuns_root_ = false;
};

Edge Grower::edge_to(const Coordinates& node, unsigned core, int sign) const {
  Link link{torus::Route{node}, layout::on_node, static_cast<std::uint8_t>(core)};
  for (unsigned axis = torus::axes; axis-- > 0;) {
    if (node[axis] != here_[axis]) {
      const torus::Direction way =
          torus::direction_along(axis, sign != 0 ? sign > 0 : node[axis] > here_[axis]);
      link.route = link.route.hinted(way);
      link.way = static_cast<std::uint8_t>(torus::index_of(way));
    }
  }
  return {link, forest_.job_.map.rank_at({node, core})};
}

/// A line starts level with the root. One deposit serves each run of members, and the last of a run
/// sends over the hole that follows it. Where links are dead, each member is a run of its own.
void Grower::take_part_in_line(unsigned axis, int sign) {
  const std::uint32_t origin = forest_.root_.node[axis];
  const bool is_origin = here_[axis] == origin;
  if (!footprint_.is_torus && !is_origin && (here_[axis] > origin) != (sign > 0)) {
    return;
  }
  bool leads = is_origin;
  if (Coordinates before = here_; !is_origin && forest_.step(before, axis, -sign)) {
    leads = !is_present(before);
    set_parent(before, -sign, slot_along(axis, sign));
  }
  const auto advance = [&](Coordinates& at) {
    return forest_.step(at, axis, sign) && at[axis] != origin;
  };
  Coordinates next = here_;
  bool in_run = !hal::personality().has_detours;
  for (; advance(next); in_run = false) {
    if (!is_present(next)) {
      continue;
    }
    branch_.children |= std::uint64_t{1} << slot_along(axis, sign);
    if (in_run && leads) {
      for (Coordinates further = next; advance(further) && is_present(further);) {
        next = further;
      }
    }
    if (leads || !in_run) {
      Edge edge = edge_to(next, leader_at(next), sign);
      edge.link.route = in_run ? edge.link.route.depositing() : edge.link.route;
      add(edge, slot_along(axis, sign));
    }
    return;
  }
}

/// The root sends along the first axis, those nodes along the second, and those along the third.
/// That leaves the root's own plane, which is fed from beside it. No two colours then enter a node
/// by the same link.
void Grower::grow_rectangle(const Forest::Sweep& sweep) {
  const Coordinates& root = forest_.root_.node;
  const unsigned first = sweep.axes[0];
  const bool in_root_plane = here_[first] == root[first];
  bool on_first_line = true;
  for (unsigned phase = footprint_.dimensions; phase-- > 0 && on_first_line;) {
    const unsigned axis = sweep.axes[phase];
    if (phase == 0 || !in_root_plane) {
      take_part_in_line(axis, sweep.sign);
      if (!footprint_.is_torus) {
        take_part_in_line(axis, -sweep.sign);
      }
    }
    on_first_line = phase == 0 || here_[axis] == root[axis];
  }
  if (on_first_line) {
    return;
  }
  const int sign = forest_.return_sign(sweep);
  Coordinates other = here_;
  if (in_root_plane) {
    if (forest_.step(other, first, -sign)) {
      set_parent(other, -sign, slot_along(first, sign));
    }
    return;
  }
  while (forest_.step(other, first, sign) && other[first] != root[first] && !is_present(other)) {
  }
  if (other[first] == root[first] && is_present(other)) {
    add(edge_to(other, leader_at(other), sign), slot_along(first, sign));
  }
}

/// Cuts off part of the box at the outermost boundary of the holder's region. Inside the innermost
/// it cuts beside the holder, for a pipeline, or else in the middle.
bool Grower::next_cut(const Box& box, const Coordinates& holder, Box& near, Box& far) const {
  const bool two_level = forest_.algorithm_ == Algorithm::two_level;
  const unsigned levels = two_level ? footprint_.boundary + 1 : torus::Hierarchy::levels;
  near = far = box;
  for (unsigned level = footprint_.boundary; level <= torus::Hierarchy::levels; ++level) {
    for (unsigned axis = 0; axis < torus::axes; ++axis) {
      Box kept = box;
      if (level < std::min(levels, torus::Hierarchy::levels)) {
        narrow(kept, footprint_.hierarchy, axis, level, holder[axis]);
      } else if (forest_.pipelined_ && !two_level) {
        kept.low[axis] = kept.high[axis] = holder[axis];
      } else if (const std::uint32_t middle = (box.low[axis] + box.high[axis]) / 2;
                 holder[axis] <= middle) {
        kept.high[axis] = middle;
      } else {
        kept.low[axis] = middle + 1;
      }
      if (kept.high[axis] < box.high[axis]) {
        near.high[axis] = kept.high[axis];
        far.low[axis] = kept.high[axis] + 1;
        return true;
      }
      if (kept.low[axis] > box.low[axis]) {
        near.low[axis] = kept.low[axis];
        far.high[axis] = kept.low[axis] - 1;
        return true;
      }
    }
  }
  return false;
}

/// Moves `node` to the nearest place in the box, or to a later one if that has no member.
bool Grower::find_entry(const Box& box, Coordinates& node) const {
  for (unsigned axis = 0; axis < torus::axes; ++axis) {
    node[axis] = std::clamp(node[axis], box.low[axis], box.high[axis]);
  }
  const std::uint32_t nearest = box.index_of(node);
  for (std::uint32_t tried = 1; !is_present(node); ++tried) {
    if (tried == box.nodes()) {
      return false;
    }
    node = box.node((nearest + tried) % box.nodes());
  }
  return true;
}

/// Whoever holds the data for a box hands parts of it to others until only itself is left, so the
/// data enter each region once. Later stripes start beside the root, and so cross by other links.
void Grower::grow_multilevel(unsigned stripe) {
  Coordinates holder = forest_.stripe_start(stripe);
  shuns_root_ = stripe != 0;
  if (shuns_root_ && branch_.is_root) {
    return add(edge_to(holder, leader_at(holder)), first_node_slot);
  }
  set_parent(forest_.root_.node, 0, first_node_slot);
  Box box = footprint_.box;
  unsigned slot = first_node_slot;
  for (Box near{}, far{}; next_cut(box, holder, near, far);) {
    Coordinates entry = holder;
    const bool is_mine = same(holder, here_);
    if (far.holds(here_) && find_entry(far, entry)) {
      set_parent(holder, 0, std::exchange(slot, first_node_slot));
      holder = entry;
      box = far;
      continue;
    }
    if (is_mine && find_entry(far, entry)) {
      add(edge_to(entry, leader_at(entry)), slot);
    }
    ++slot;
    box = near;
  }
}

Forest::Forest(Team& team, Algorithm algorithm, std::uint32_t root, bool pipelined)
    : job_{team.engine().job()},
      footprint_{team.footprint()},
      root_{job_.map.place_of(team.group().rank_of(root))},
      algorithm_{algorithm},
      pipelined_{pipelined} {
  if (algorithm != Algorithm::rectangle) {
    // Stripes help only while each can have slow links of its own, along whichever axis they run.
    const Box home = home_of(footprint_, root_.node);
    const std::uint32_t middle_length =
        std::clamp(home.length(2), std::min(home.length(0), home.length(1)),
                   std::max(home.length(0), home.length(1)));
    const unsigned most = pipelined && algorithm == Algorithm::multilevel
                              ? std::min(std::min(footprint_.slowdown, middle_length), most_colours)
                              : 1;
    for (colours_ = 1; colours_ < most; ++colours_) {
      const Coordinates start = stripe_start(colours_);
      if (same(start, root_.node) || footprint_.cores_at(start) == 0) {
        break;
      }
    }
  } else if (footprint_.common_cores != 0 && footprint_.hole_count <= Footprint::most_holes &&
             footprint_.slowdown == 1) {
    const auto seeds =
        static_cast<std::uint8_t>(footprint_.dimensions * (footprint_.is_torus ? 2 : 1));
    for (std::uint8_t seed = 0; seed < seeds; ++seed) {
      if (survives_holes(sweep_of(seed))) {
        seeds_[colours_++] = seed;
      }
    }
  }
}

std::uint32_t Forest::depth() const {
  return 1 + (algorithm_ == Algorithm::rectangle ? footprint_.dimensions : footprint_.hops);
}

Forest::Sweep Forest::sweep_of(unsigned seed) const {
  Sweep sweep{{}, seed < footprint_.dimensions ? 1 : -1};
  for (unsigned phase = 0; phase < footprint_.dimensions; ++phase) {
    sweep.axes[phase] = footprint_.long_axes[(seed + phase) % footprint_.dimensions];
  }
  return sweep;
}

bool Forest::step(Coordinates& at, unsigned axis, int sign) const {
  const Box& box = footprint_.box;
  if (at[axis] != (sign > 0 ? box.high : box.low)[axis]) {
    at[axis] += static_cast<std::uint32_t>(sign);
    return true;
  }
  if (footprint_.is_torus) {
    at[axis] = (sign > 0 ? box.low : box.high)[axis];
  }
  return footprint_.is_torus;
}

/// The way in which data travel into the root's plane.
int Forest::return_sign(const Sweep& sweep) const {
  const unsigned first = sweep.axes[0];
  return footprint_.is_torus ? sweep.sign : root_.node[first] < footprint_.box.high[first] ? -1 : 1;
}

/// A colour is dropped if a hole would have to start a line, or leaves none to feed the root's
/// plane.
bool Forest::survives_holes(const Sweep& sweep) const {
  const unsigned first = sweep.axes[0];
  const unsigned last = sweep.axes[footprint_.dimensions - 1];
  for (const std::uint32_t index : std::span{footprint_.holes}.first(footprint_.hole_count)) {
    Coordinates at = footprint_.box.node(index);
    if (first == last || at[first] == root_.node[first]) {
      continue;
    }
    if (at[last] == root_.node[last]) {
      return false;
    }
    at[first] = root_.node[first];
    do {
      if (!step(at, first, -return_sign(sweep)) || at[first] == root_.node[first]) {
        return false;
      }
    } while (footprint_.cores_at(at) == 0);
  }
  return true;
}

Coordinates Forest::stripe_start(unsigned stripe) const {
  const Box home = home_of(footprint_, root_.node);
  Coordinates start{};
  for (unsigned axis = 0; axis < torus::axes; ++axis) {
    start[axis] = home.low[axis] + (root_.node[axis] - home.low[axis] + stripe) % home.length(axis);
  }
  return start;
}

void Forest::grow(unsigned colour, Branch& branch) const {
  Grower grower{*this, branch};
  const torus::Place& own = job_.place;
  const unsigned leader = grower.leader_at(own.node);
  branch.is_root = own.core == leader && same(own.node, root_.node);
  branch.children = 0;
  branch.edge_count = 0;
  if (own.core != leader) {
    branch.up = grower.edge_to(own.node, leader);
    branch.slot = own.core;
    return;
  }
  if (algorithm_ == Algorithm::rectangle) {
    grower.grow_rectangle(sweep_of(seeds_[colour]));
  } else {
    grower.grow_multilevel(colour);
  }
  for (unsigned core = 0, others = footprint_.cores_at(own.node) & ~(1U << leader);
       others >> core != 0; ++core) {
    if ((others >> core & 1) != 0) {
      grower.add(grower.edge_to(own.node, core), core);
    }
  }
}

}  // namespace toroid::msg
