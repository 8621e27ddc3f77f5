// Spanning trees of a team, laid on the machine's links. A message is cut into colours, and each
// colour has a tree of its own. Each member works out only its own branch.
#pragma once

#include <array>

#include "collectives/bulk/conveyor.hpp"

namespace toroid::msg {

inline constexpr unsigned most_colours = hal::size::ports;

struct Edge {
  Link link;
  Rank rank;
};

/// One member's part of one tree.
struct Branch {
  /// A tree cuts its box at most 42 times, and a node has three more cores.
  static constexpr unsigned most_edges = 48;

  bool is_root;
  Edge up;
  unsigned slot;           ///< Tells this member from its parent's other children.
  std::uint64_t children;  ///< A bit for the slot of each.
  unsigned edge_count;     ///< A depositing edge serves children and their descendants.
  std::array<Edge, most_edges> down;
};

class Forest {
 public:
  /// `pipelined` trees are deep, and give each link one stream. The others are binomial.
  Forest(Team& team, Algorithm algorithm, std::uint32_t root, bool pipelined);

  /// 0 if the algorithm has no tree for this team and root.
  [[nodiscard]] unsigned colours() const { return colours_; }

  /// About how many times a byte is stored and forwarded.
  [[nodiscard]] std::uint32_t depth() const;

  void grow(unsigned colour, Branch& branch) const;

 private:
  friend class Grower;

  /// A rectangle's colour starts along one axis. On a torus it goes one way round; otherwise both.
  struct Sweep {
    std::array<std::uint8_t, torus::axes> axes;
    int sign;
  };

  [[nodiscard]] Sweep sweep_of(unsigned seed) const;
  [[nodiscard]] bool survives_holes(const Sweep& sweep) const;
  [[nodiscard]] Coordinates stripe_start(unsigned stripe) const;

  /// Moves to the next node along an axis; false if that is outside the box.
  [[nodiscard]] bool step(Coordinates& at, unsigned axis, int sign) const;
  [[nodiscard]] int return_sign(const Sweep& sweep) const;

  const Job& job_;
  const Footprint& footprint_;
  torus::Place root_;
  Algorithm algorithm_;
  bool pipelined_;
  unsigned colours_ = 0;
  std::array<std::uint8_t, most_colours> seeds_{};
};

}  // namespace toroid::msg
