#include "model/partition.hpp"

#include <verilated.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "os/host_memory.hpp"

namespace toroid::sim {
namespace {

/// A new context or model makes itself that of its thread, and writes a global of Verilator's.
std::mutex making_models;

std::unique_ptr<VerilatedContext> make_context() {
  const std::scoped_lock hold{making_models};
  return std::make_unique<VerilatedContext>();
}

}  // namespace

Partition::Partition(const Blueprint& blueprint, Team& team, Fittings& fittings)
    : blueprint_{blueprint},
      team_{team},
      fittings_{fittings},
      nodes_per_partition_{(blueprint.shape.nodes() - 1) / team.members() + 1},
      first_{std::min(team.index() * nodes_per_partition_, blueprint.shape.nodes())},
      size_{std::min(nodes_per_partition_, blueprint.shape.nodes() - first_)},
      context_{make_context()},
      sites_(size_),
      awake_{size_} {
  context_->threads(1);
  context_->assertOn(blueprint.machine.assertions);
  context_->fatalOnError(false);
}

Partition::~Partition() = default;

std::uint64_t Partition::footprint_per_node() { return sizeof(Site) + Node::footprint(); }

bool Partition::assertion_failed() const { return context_->gotError(); }

Node& Partition::build(std::uint32_t index) {
  const auto& [machine, shape, seed, wiring] = blueprint_;
  const torus::NodeId id = id_of(index);
  Site& site = sites_[index];
  for (const torus::Direction way : torus::directions) {
    const torus::Coordinates there = shape.neighbour(shape.coordinates_of(id), way);
    site.neighbours[torus::index_of(way)] = site_of(shape.node_at(there));
    if (wiring.boundary_at(id, way) < torus::Hierarchy::levels) {
      site.boundary_ports |= 1U << torus::index_of(way);
    }
  }
  if (machine.faults.any()) {
    site.saboteur = std::make_unique<Saboteur>(machine.faults, shape, wiring, id, seed);
  }
  site.probe = fittings_.probe_of(id);
  std::unique_lock hold{making_models};
  Node& node = site.node.emplace(*context_, machine, shape, id, seed, fittings_.board_of(id),
                                 wiring.cabling_of(id), site.probe);
  hold.unlock();
  // Huge pages are quicker, but a large machine has no room for the parts of a node that go unused.
  constexpr std::uint32_t large_machine = 4096;
  const std::span state = node.state();
  if (shape.nodes() < large_machine) {
    use_huge_page_if_left(std::exchange(last_built_, state.data()), state.data());
  } else {
    release_zero_pages(state.data(), state.size());
  }
  return node;
}

void Partition::clock(Tick now) {
  sent_elsewhere_ = false;
  for (std::uint32_t site = 0; !blueprint_.machine.skip_idle && site < size_; ++site) {
    awake_.add(site);
  }
  if (awake_.empty()) {
    return;
  }
  awake_.move_to(clocking_);
  // Any order gives the same result. This one begins with the nodes that the host's cache still
  // holds.
  if (parity(now) != 0) {
    std::ranges::reverse(clocking_);
  }
  for (std::size_t turn = 0; turn < clocking_.size(); ++turn) {
    if (const auto& next = sites_[clocking_[std::min(turn + 1, clocking_.size() - 1)]].node) {
      next->prefetch();
    }
    clock_site(clocking_[turn], now);
  }
}

[[gnu::always_inline]] inline void Partition::deliver(std::uint32_t site, unsigned port, Wire wire,
                                                      const Beat& bits, Tick when) {
  if (wire == Wire::label) {
    if (Probe* const probe = fittings_.probe_of(id_of(site))) {
      probe->label_arrives(port, bits, when);
    }
    return;
  }
  Inbox& inbox = sites_[site].inboxes[parity(when)];
  const auto pin = static_cast<std::uint8_t>(1U << port);
  if (wire == Wire::credit) {
    inbox.credits_valid |= pin;
    inbox.credits[port] = bits[0];
  } else if (wire == Wire::tree) {
    inbox.tree_valid |= static_cast<std::uint8_t>(1U << port / pieces_per_bundle);
    inbox.tree[port / pieces_per_bundle][port % pieces_per_bundle] = bits;
  } else {
    inbox.beats_valid |= pin;
    inbox.beats_first |= static_cast<std::uint8_t>((wire == Wire::first_beat ? 1U : 0U) << port);
    inbox.beats[port] = bits;
  }
  awake_.add(site);
}

void Partition::receive(const Signal& signal, Tick when) {
  deliver(site_of(signal.to), signal.port, signal.wire, signal.bits, when);
}

[[gnu::always_inline]] inline void Partition::send(std::uint32_t site, unsigned port, Wire wire,
                                                   const Beat& bits, Tick now) {
  if (site < size_) {
    deliver(site, port, wire, bits, now + 1);
  } else {
    send_elsewhere({id_of(site), static_cast<std::uint8_t>(port), wire, bits});
  }
}

void Partition::send_elsewhere(const Signal& signal) {
  push(team_.outgoing()[torus::index_of(signal.to) / nodes_per_partition_], signal);
  sent_elsewhere_ = true;
}

inline void Partition::send_beats(Site& site, const LinkOutputs& out, Tick now) {
  for_each_bit(out.beats_valid, [&](unsigned port) {
    Beat beat;
    std::memcpy(beat.data(), static_cast<const Beat*>(out.beats) + port, sizeof beat);
    const bool first = (out.beats_first >> port & 1) != 0;
    ++tally_.link_beats;
    if (site.saboteur) [[unlikely]] {
      if (first) {
        site.node->slow_down(port, site.saboteur->draw_jitter());
      }
      if (!site.saboteur->pass_beat(port, first, beat, now)) {
        return;
      }
    }
    send(site.neighbours[port], port, first ? Wire::first_beat : Wire::beat, beat, now);
  });
}

/// An input's credits go against its direction of travel.
inline void Partition::send_credits(Site& site, const LinkOutputs& out, Tick now) {
  for_each_bit(out.credits_valid, [&](unsigned port) {
    const unsigned back = torus::index_of(torus::opposite(static_cast<torus::Direction>(port)));
    std::uint32_t credit = out.credits[port];
    if (site.saboteur) [[unlikely]] {
      site.saboteur->pass_credit(back, credit, now);
    }
    send(site.neighbours[back], port, Wire::credit, {credit}, now);
  });
}

inline void Partition::clock_site(std::uint32_t index, Tick now) {
  Site& site = sites_[index];
  Node& node = node_at(index);
  if (site.saboteur && site.saboteur->has_stopped(now)) [[unlikely]] {
    return;
  }
  const LinkOutputs out = node.clock(now, site.inboxes[parity(now)], tally_.digest);
  send_beats(site, out, now);
  send_credits(site, out, now);
  if (site.probe != nullptr) [[unlikely]] {
    for_each_bit(site.probe->labels_valid, [&](unsigned port) {
      send(site.neighbours[port], port, Wire::label, site.probe->labels[port], now);
    });
  }
  if (((out.beats_valid & site.boundary_ports) | out.tree_valid) != 0) {
    count_crossings(index, out.beats_valid & site.boundary_ports);
    for_each_bit(out.tree_valid, [&](unsigned bundle) { send_on_tree(index, bundle, now); });
  }
  if (node.needs_clock()) {
    awake_.add(index);
  }
}

void Partition::count_crossings(std::uint32_t index, unsigned ports) {
  for_each_bit(ports, [&](unsigned port) {
    ++tally_.crossings[blueprint_.wiring.boundary_at(id_of(index), torus::directions[port])]
          .torus_beats;
  });
}

void Partition::send_on_tree(std::uint32_t index, unsigned bundle, Tick now) {
  const unsigned near_end = bundle % tree_links;
  const Wiring::TreeLink& link = blueprint_.wiring.tree_link(id_of(index), near_end);
  if (!link.exists) {
    return;
  }
  TreeBundle bits = sites_[index].node->tree_output(bundle);
  Saboteur* const saboteur = sites_[index].saboteur.get();
  const bool arrives = saboteur == nullptr || saboteur->pass_tree_bundle(bundle, bits, now);
  const unsigned first_piece = (bundle - near_end + link.far_end) * pieces_per_bundle;
  for (unsigned piece = 0; arrives && piece < pieces_per_bundle; ++piece) {
    send(site_of(link.node), first_piece + piece, Wire::tree, bits[piece], now);
  }
  if (bundle >= tree_links) {
    ++tally_.tree_reports;
    return;
  }
  ++tally_.tree_beats;
  if (link.boundary < torus::Hierarchy::levels) {
    ++tally_.crossings[link.boundary].tree_beats;
  }
}

}  // namespace toroid::sim
