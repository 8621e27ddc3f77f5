#include "model/partition.hpp"

#include <verilated.h>

#include <algorithm>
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

Partition::Partition(const Blueprint& blueprint, Team& team, Fittings& fittings, Probes* probes)
    : blueprint_{blueprint},
      team_{team},
      fittings_{fittings},
      probes_{probes},
      nodes_per_partition_{(blueprint.shape.nodes() - 1) / team.members() + 1},
      first_{std::min(team.index() * nodes_per_partition_, blueprint.shape.nodes())},
      size_{std::min(nodes_per_partition_, blueprint.shape.nodes() - first_)},
      context_{make_context()},
      sites_(size_),
      current_{size_},
      next_{size_} {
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
  site.probe = probes_ != nullptr ? probes_->probe_for(id, team_.index()) : nullptr;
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
  filling_ = count_of(now + 1) % 2;
  for (std::uint32_t site = 0; !blueprint_.machine.skip_idle && site < size_; ++site) {
    next_.add(site);
  }
  if (next_.sites().empty()) {
    return;
  }
  std::swap(current_, next_);
  // Any order gives the same result. The last to be added are those that the host's cache holds.
  const std::span sites = current_.sites();
  for (std::size_t turn = sites.size(); turn-- > 0;) {
    if (turn >= 3) {
      prefetch_site(sites[turn - 3]);
    }
    if (turn >= 2 && sites_[sites[turn - 2]].node) {
      sites_[sites[turn - 2]].node->prefetch();
    }
    clock_site(sites[turn], now);
  }
  current_.clear();
}

[[gnu::always_inline]] inline void Partition::prefetch_site(std::uint32_t index) const {
  const Site& site = sites_[index];
  prefetch_bytes<sizeof(Site) - sizeof(Site::inboxes)>(&site);
  prefetch_bytes<offsetof(Inbox, tree)>(&site.inboxes[filling_ ^ 1]);
}

[[gnu::always_inline]] inline void Partition::deliver(std::uint32_t site, unsigned port, Wire wire,
                                                      const Beat& bits, Tick when) {
  if (wire == Wire::label) {
    node_at(site);
    if (Probe* const probe = sites_[site].probe) {
      probe->label_arrives(port, bits, when);
    }
    return;
  }
  Inbox& inbox = sites_[site].inboxes[filling_];
  const auto pin = static_cast<std::uint8_t>(1U << port);
  if (wire == Wire::beat) {
    inbox.beats[port] = bits;
    next_.add(site, {.beats = pin});
  } else if (wire == Wire::first_beat) {
    inbox.beats[port] = bits;
    next_.add(site, {.beats = pin, .headers = pin});
    node_at(site).prefetch_slot_for(port, bits);
  } else if (wire == Wire::credit) {
    inbox.credits[port] = bits[0];
    next_.add(site, {.credits = pin});
  } else {
    inbox.tree[port / pieces_per_bundle][port % pieces_per_bundle] = bits;
    next_.add(site, {.tree = static_cast<std::uint8_t>(1U << port / pieces_per_bundle)});
  }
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

[[gnu::always_inline]] inline void Partition::send_beat(Site& site, unsigned port, bool first,
                                                        Tick now) {
  Beat beat = site.node->beat_output(port);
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
}

/// An input's credits go against its direction of travel.
[[gnu::always_inline]] inline void Partition::send_credit(Site& site, unsigned port, Tick now) {
  const unsigned back = torus::index_of(torus::opposite(static_cast<torus::Direction>(port)));
  std::uint32_t credit = site.node->credit_output(port);
  if (site.saboteur) [[unlikely]] {
    site.saboteur->pass_credit(back, credit, now);
  }
  send(site.neighbours[back], port, Wire::credit, {credit}, now);
}

[[gnu::always_inline]] inline void Partition::clock_site(std::uint32_t index, Tick now) {
  Site& site = sites_[index];
  Node& node = node_at(index);
  const LiveWires inputs = current_.take(index);
  if (site.saboteur && site.saboteur->has_stopped(now)) [[unlikely]] {
    return;
  }
  const LiveWires out = node.clock(now, inputs, site.inboxes[filling_ ^ 1], tally_.digest);
  if (node.needs_clock()) {
    next_.add(index);
  }
  for (const unsigned port : SetBits{out.beats}) {
    send_beat(site, port, (out.headers >> port & 1) != 0, now);
  }
  for (const unsigned port : SetBits{out.credits}) {
    send_credit(site, port, now);
  }
  if (site.probe != nullptr) [[unlikely]] {
    for (const unsigned port : SetBits{site.probe->labels_valid}) {
      send(site.neighbours[port], port, Wire::label, site.probe->label_at(port), now);
    }
  }
  if (((out.beats & site.boundary_ports) | out.tree) != 0) {
    count_crossings(index, out.beats & site.boundary_ports);
    for (const unsigned bundle : SetBits{out.tree}) {
      send_on_tree(index, bundle, now);
    }
  }
}

void Partition::count_crossings(std::uint32_t index, unsigned ports) {
  for (const unsigned port : SetBits{ports}) {
    ++tally_.crossings[blueprint_.wiring.boundary_at(id_of(index), torus::directions[port])]
          .torus_beats;
  }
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
