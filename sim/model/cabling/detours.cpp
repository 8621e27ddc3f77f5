#include "model/cabling/detours.hpp"

#include <algorithm>

#include "hal/map/packets.hpp"
#include "input/usage_error.hpp"
#include "machine/geometry.hpp"

namespace toroid::sim {
namespace {

constexpr std::uint32_t nodes_per_row = 8;
constexpr std::uint32_t bits_per_node = 4;

struct Hop {
  unsigned port;
  std::uint32_t node;
};

/// For each node, its live links in the order of their ports.
using Graph = std::vector<std::vector<Hop>>;
using Nodes = std::vector<std::uint32_t>;

std::vector<std::uint8_t> dead_ports_of(const torus::Shape& shape, const Faults& faults) {
  std::vector<std::uint8_t> dead_ports(shape.nodes());
  const auto cut = [&](const torus::Coordinates& at, torus::Direction way) {
    dead_ports[torus::index_of(shape.node_at(at))] |=
        static_cast<std::uint8_t>(1U << torus::index_of(way));
  };
  for (const Outage& outage : faults.outages) {
    if (outage.way && outage.is_lifelong()) {
      cut(outage.node, *outage.way);
      cut(shape.neighbour(outage.node, *outage.way), torus::opposite(*outage.way));
    }
  }
  return dead_ports;
}

Graph live_links(const torus::Shape& shape, const std::vector<std::uint8_t>& dead_ports) {
  Graph graph(shape.nodes());
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    const torus::Coordinates at = shape.coordinates_of(torus::NodeId{node});
    for (const torus::Direction way : torus::directions) {
      if (shape.has_link(at, way) && (dead_ports[node] >> torus::index_of(way) & 1) == 0) {
        graph[node].push_back(
            {torus::index_of(way), torus::index_of(shape.node_at(shape.neighbour(at, way)))});
      }
    }
  }
  return graph;
}

/// The nodes of each piece are in breadth-first order.
std::vector<Nodes> pieces_of(const Graph& graph) {
  std::vector<Nodes> pieces;
  std::vector<bool> seen(graph.size());
  for (std::uint32_t root = 0; root < graph.size(); ++root) {
    if (seen[root]) {
      continue;
    }
    seen[root] = true;
    Nodes& piece = pieces.emplace_back(1, root);
    for (std::size_t next = 0; next < piece.size(); ++next) {
      for (const Hop& hop : graph[piece[next]]) {
        if (!seen[hop.node]) {
          seen[hop.node] = true;
          piece.push_back(hop.node);
        }
      }
    }
  }
  return pieces;
}

/// Lists the first few.
template <typename Item>
std::string some_of(const std::vector<Item>& items, std::string_view separator, auto text_of) {
  constexpr std::size_t most = 8;
  std::vector<std::string> texts;
  for (const Item& item : std::span{items}.first(std::min(items.size(), most))) {
    texts.push_back(text_of(item));
  }
  if (items.size() > most) {
    texts.push_back(fmt::format("and {} more", items.size() - most));
  }
  return fmt::format("{}", fmt::join(texts, separator));
}

[[noreturn]] void refuse_pieces(const torus::Shape& shape, const std::vector<Nodes>& pieces) {
  const auto node_text = [&](std::uint32_t node) {
    return place_text(shape.coordinates_of(torus::NodeId{node}));
  };
  const auto piece_text = [&](Nodes piece) {
    std::ranges::sort(piece);
    return (piece.size() == 1 ? "node " : "nodes ") + some_of(piece, " ", node_text);
  };
  throw UsageError("dead links cut the machine into {} pieces: {}", pieces.size(),
                   some_of(pieces, "; ", piece_text));
}

/// Finds each node's first hop towards one target after another.
class UpDownRouter {
 public:
  UpDownRouter(const Graph& graph, const Nodes& order)
      : order_{order}, up_(graph.size()), down_(graph.size()) {
    Nodes rank(order.size());
    for (std::uint32_t index = 0; index < order.size(); ++index) {
      rank[order[index]] = index;
    }
    for (const std::uint32_t node : order) {
      for (const Hop& hop : graph[node]) {
        (rank[hop.node] < rank[node] ? up_ : down_)[node].push_back(hop);
      }
    }
  }

  /// A node that can reach the target by going down always does. So a packet that has begun to go
  /// down goes on down, and a table need not know where it came from.
  void aim_at(std::uint32_t target) {
    best_.assign(order_.size(), {});
    best_[target].hops = 0;
    std::for_each(order_.rbegin(), order_.rend(), [&](std::uint32_t node) { choose(node, down_); });
    for (const std::uint32_t node : order_) {
      if (best_[node].hops == unreached) {
        choose(node, up_);
      }
    }
  }

  [[nodiscard]] unsigned port_at(std::uint32_t node) const { return best_[node].port; }

 private:
  static constexpr std::uint32_t unreached = UINT32_MAX - 1;

  struct Way {
    std::uint32_t hops = unreached;
    unsigned port = 0;
  };

  void choose(std::uint32_t node, const Graph& links) {
    for (const Hop& hop : links[node]) {
      if (best_[hop.node].hops + 1 < best_[node].hops) {
        best_[node] = {best_[hop.node].hops + 1, hop.port};
      }
    }
  }

  const Nodes& order_;
  Graph up_, down_;
  std::vector<Way> best_;
};

}  // namespace

bool is_in_one_piece(const torus::Shape& shape, const Faults& faults) {
  return pieces_of(live_links(shape, dead_ports_of(shape, faults))).size() == 1;
}

Detours::Detours(const torus::Shape& shape, const Faults& faults) {
  if (!faults.torus_starts_cut()) {
    return;
  }
  if (shape.nodes() > hal::size::detour_nodes) {
    throw UsageError("a machine that starts with a dead link has at most {} nodes, and {} has {}",
                     hal::size::detour_nodes.value, size_text(shape.size), shape.nodes());
  }
  dead_ports_ = dead_ports_of(shape, faults);
  const Graph graph = live_links(shape, dead_ports_);
  const std::vector<Nodes> pieces = pieces_of(graph);
  if (pieces.size() > 1) {
    refuse_pieces(shape, pieces);
  }

  rows_.assign(shape.nodes(), std::vector<std::uint32_t>((shape.nodes() - 1) / nodes_per_row + 1));
  UpDownRouter router{graph, pieces.front()};
  for (std::uint32_t target = 0; target < shape.nodes(); ++target) {
    router.aim_at(target);
    for (std::uint32_t node = 0; node < shape.nodes(); ++node) {
      rows_[node][target / nodes_per_row] |= router.port_at(node)
                                             << target % nodes_per_row * bits_per_node;
    }
  }
}

DetourTable Detours::table_of(torus::NodeId id) const {
  if (rows_.empty()) {
    return {};
  }
  return {dead_ports_[torus::index_of(id)], rows_[torus::index_of(id)]};
}

}  // namespace toroid::sim
