#include "model/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <set>

#include "machine/geometry.hpp"

namespace toroid::sim {
namespace {

constexpr unsigned link_queues = hal::size::ports * hal::size::channels;

struct Queue {
  torus::NodeId node;
  unsigned number;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy takes the comparison's 0 for a pointer.
  friend auto operator<=>(const Queue&, const Queue&) = default;
};

std::uint32_t examine(Network& network, torus::NodeId id, unsigned unit, std::uint32_t number) {
  return network.partition().node(id).examine(hal::register_at(hal::block::node, unit, number));
}

template <typename Visit>
void for_each_built_node(Network& network, Visit visit) {
  for (std::uint32_t site = 0; site < network.partition().size(); ++site) {
    const torus::NodeId id = network.partition().id_of(site);
    if (network.partition().has_built(id)) {
      visit(id);
    }
  }
}

/// The queue in the next router that the first packet of a full link queue would escape into.
std::optional<Queue> awaited_by(Network& network, Queue queue) {
  const std::uint32_t state = examine(network, queue.node, queue.number, hal::node_register::queue);
  const std::uint32_t escape = hal::queue_state::escape.unpack(state);
  if (escape == 0 || hal::queue_state::packets.unpack(state) < hal::size::slots) {
    return std::nullopt;
  }
  const torus::Shape& shape = network.shape();
  const auto output = static_cast<unsigned>(std::countr_zero(escape));
  const unsigned channel =
      std::max<unsigned>(queue.number % hal::size::channels, hal::channel::escape);
  const auto next = shape.neighbour(shape.coordinates_of(queue.node), torus::directions[output]);
  return Queue{shape.node_at(next), output * hal::size::channels + channel};
}

std::string queue_text(const torus::Shape& shape, Queue queue) {
  return fmt::format("node {} input {} {} channel", place_text(shape.coordinates_of(queue.node)),
                     direction_text(torus::directions[queue.number / hal::size::channels]),
                     hal::channel::all[queue.number % hal::size::channels].name);
}

std::string link_text(unsigned unit) {
  if (unit < hal::size::ports) {
    return "the torus link to its " + direction_text(torus::directions[unit]) + " neighbour";
  }
  const unsigned link = unit - hal::size::ports;
  return link == tree_parent ? "the tree's link to its parent"
                             : fmt::format("the tree's link to its child {}", link);
}

}  // namespace

Residue residue_in(Network& network) {
  Residue residue;
  for_each_built_node(network, [&](torus::NodeId id) {
    for (unsigned queue = 0; queue < link_queues + hal::size::lanes; ++queue) {
      residue.packets +=
          hal::queue_state::packets.unpack(examine(network, id, queue, hal::node_register::queue));
    }
    for (unsigned port = 0; port < hal::size::ports; ++port) {
      const std::uint32_t tokens = examine(network, id, port, hal::node_register::tokens);
      for (unsigned channel = 0; channel < hal::size::channels; ++channel) {
        residue.missing_tokens += hal::size::slots - (tokens >> 4 * channel) % 16;
      }
    }
  });
  return network.team().sum(residue);
}

LinkCounts link_counts_in(Network& network) {
  LinkCounts counts;
  for_each_built_node(network, [&](torus::NodeId id) {
    for (unsigned link = 0; link < hal::size::ports + tree_links; ++link) {
      counts.packets += examine(network, id, link, hal::node_register::packets);
      counts.retries += examine(network, id, link, hal::node_register::retries);
      counts.damage += examine(network, id, link, hal::node_register::damage);
    }
  });
  return network.team().sum(counts);
}

std::vector<std::string> deadlock_cycle(Network& network) {
  std::vector<std::array<Queue, 2>> own;
  for_each_built_node(network, [&](torus::NodeId id) {
    for (unsigned number = 0; number < link_queues; ++number) {
      if (const auto awaited = awaited_by(network, {id, number})) {
        own.push_back({Queue{id, number}, *awaited});
      }
    }
  });
  std::map<Queue, Queue> waits_for;
  for (const auto& [waiting, awaited] : network.team().pool_all(own)) {
    waits_for.emplace(waiting, awaited);
  }

  // Follow each chain. One that comes back to itself is a cycle; one that ends is forgotten.
  while (!waits_for.empty()) {
    std::set<Queue> chain;
    Queue queue = waits_for.begin()->first;
    while (waits_for.contains(queue) && chain.insert(queue).second) {
      queue = waits_for.at(queue);
    }
    if (chain.contains(queue)) {
      std::vector<std::string> lines;
      const Queue start = queue;
      do {
        lines.push_back(fmt::format("{} is full, and waits for {}",
                                    queue_text(network.shape(), queue),
                                    queue_text(network.shape(), waits_for.at(queue))));
        queue = waits_for.at(queue);
      } while (queue != start);
      return lines;
    }
    std::ranges::for_each(chain, [&](const Queue& visited) { waits_for.erase(visited); });
  }
  return {};
}

Fault fault_at(Network& network, torus::NodeId id) {
  Fault fault =
      describe_fault([&](std::uint32_t number) { return examine(network, id, 0, number); });
  if (!fault.group) {
    const unsigned unit =
        hal::fault::unit.unpack(examine(network, id, 0, hal::node_register::fault));
    fault.text += ", node " + place_text(network.far_end_of(id, unit));
  }
  return fault;
}

Fault describe_fault(const std::function<std::uint32_t(std::uint32_t)>& read_node_register) {
  const std::uint32_t fault = read_node_register(hal::node_register::fault);
  const std::uint32_t cause = hal::fault::cause.unpack(fault);
  const std::uint32_t unit = hal::fault::unit.unpack(fault);
  std::string text = hal::cause::all.at(cause).meaning;
  if (cause == hal::cause::dead_link) {
    return {std::nullopt, fmt::format("{}: {}", text, link_text(unit))};
  }
  if (cause == hal::cause::tree_mismatch || cause == hal::cause::bad_window) {
    text += fmt::format(" (class {})", unit);
  } else if (cause == hal::cause::put_bounds || cause == hal::cause::source_bounds) {
    text += fmt::format(" (it would end at offset {})",
                        read_node_register(hal::node_register::fault_detail));
  } else {
    text += fmt::format(" ({} {})", cause == hal::cause::stale_put ? "counter" : "FIFO", unit);
  }
  return {hal::fault::group.unpack(fault), text};
}

}  // namespace toroid::sim
