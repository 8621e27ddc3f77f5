#include "model/partition.hpp"

#include <verilated.h>

#include <bit>
#include <cstring>
#include <utility>

namespace toroid::sim {
namespace {

std::size_t words_for(std::size_t bits) { return (bits + 63) / 64; }

}  // namespace

Partition::Partition(const Blueprint& blueprint, const Wiring& wiring, std::uint32_t first_node,
                     std::uint32_t nodes)
    : blueprint_{blueprint},
      wiring_{wiring},
      first_{first_node},
      context_{std::make_unique<VerilatedContext>()},
      sites_(nodes),
      awake_(words_for(nodes)),
      clocking_(awake_.size()),
      awake_words_(words_for(awake_.size())),
      clocking_words_(awake_words_.size()) {
  context_->threads(1);
  context_->assertOn(blueprint.machine.assertions);
  context_->fatalOnError(false);
}

// A node signs off with the thread's context, which may be that of a partition that has gone.
Partition::~Partition() { Verilated::threadContextp(context_.get()); }

std::uint64_t Partition::footprint_per_node() { return sizeof(Site) + Node::footprint(); }

bool Partition::assertion_failed() const { return context_->gotError(); }

Node& Partition::node(torus::NodeId id) {
  return has_built(id) ? *sites_[local(id)].node : build(local(id));
}

Node& Partition::build(std::uint32_t site) {
  const torus::Shape& shape = blueprint_.shape;
  const torus::NodeId id{first_ + site};
  for (const torus::Direction way : torus::directions) {
    const torus::Coordinates there = shape.neighbour(shape.coordinates_of(id), way);
    sites_[site].neighbours[torus::index_of(way)] = local(shape.node_at(there));
    if (wiring_.boundary_at(id, way) < torus::Hierarchy::levels) {
      sites_[site].boundary_ports |= 1U << torus::index_of(way);
    }
  }
  if (const Faults& faults = blueprint_.machine.faults; faults.any()) {
    sites_[site].saboteur = std::make_unique<Saboteur>(faults, shape, wiring_, id, blueprint_.seed);
  }
  Verilated::threadContextp(context_.get());
  sites_[site].probe = blueprint_.probe_of(id);
  sites_[site].node =
      std::make_unique<Node>(*context_, blueprint_.machine, shape, id, blueprint_.seed,
                             blueprint_.board_of(id), wiring_.cabling_of(id), sites_[site].probe);
  return *sites_[site].node;
}

void Partition::receive(std::span<const Signal> signals, Tick now) {
  for (const Signal& signal : signals) {
    if (owns(signal.to)) {
      deliver(local(signal.to), signal, now);
    }
  }
}

void Partition::clock(Tick now) {
  sent_[parity(now)].clear();
  if (!blueprint_.machine.skip_idle) {
    for (std::uint32_t site = 0; site < sites_.size(); ++site) {
      wake_site(site);
    }
  }
  if (!std::exchange(any_awake_, false)) {
    return;
  }
  Verilated::threadContextp(context_.get());
  awake_.swap(clocking_);
  awake_words_.swap(clocking_words_);
  for (std::uint32_t group = 0; group < clocking_words_.size(); ++group) {
    for_each_bit(std::exchange(clocking_words_[group], 0), [&](std::uint32_t in_group) {
      const std::uint32_t word = group * 64 + in_group;
      for_each_bit(std::exchange(clocking_[word], 0),
                   [&](std::uint32_t in_word) { clock_site(word * 64 + in_word, now); });
    });
  }
}

void Partition::clock_site(std::uint32_t index, Tick now) {
  Site& site = sites_[index];
  Node& node = site.node ? *site.node : build(index);
  Saboteur* const saboteur = site.saboteur.get();
  if (saboteur != nullptr && saboteur->has_stopped(now)) [[unlikely]] {
    return;
  }
  const LinkOutputs out = node.clock(now, site.inboxes[parity(now)], tally_.digest);

  for_each_bit(out.beats_valid, [&](unsigned port) {
    Beat beat;
    std::memcpy(beat.data(), static_cast<const Beat*>(out.beats) + port, sizeof beat);
    const bool first = (out.beats_first >> port & 1) != 0;
    ++tally_.link_beats;
    if (saboteur != nullptr) [[unlikely]] {
      if (first) {
        node.slow_down(port, saboteur->draw_jitter());
      }
      if (!saboteur->pass_beat(port, first, beat, now)) {
        return;
      }
    }
    send(site.neighbours[port], port, first ? Wire::first_beat : Wire::beat, beat, now);
  });
  // An input's credits go against its direction of travel.
  for_each_bit(out.credits_valid, [&](unsigned port) {
    const unsigned back = torus::index_of(torus::opposite(torus::directions[port]));
    std::uint32_t credit = out.credits[port];
    if (saboteur != nullptr) [[unlikely]] {
      saboteur->pass_credit(back, credit, now);
    }
    send(site.neighbours[back], port, Wire::credit, {credit}, now);
  });
  if (((out.beats_valid & site.boundary_ports) | out.tree_valid) != 0) {
    count_crossings(index, out.beats_valid & site.boundary_ports);
    for_each_bit(out.tree_valid, [&](unsigned bundle) { send_on_tree(index, bundle, now); });
  }
  if (const Probe* const probe = site.probe; probe != nullptr) [[unlikely]] {
    for_each_bit(probe->labels_valid, [&](unsigned port) {
      send(site.neighbours[port], port, Wire::label, probe->labels[port], now);
    });
  }
  if (node.needs_clock()) {
    wake_site(index);
  }
}

void Partition::count_crossings(std::uint32_t index, unsigned ports) {
  for_each_bit(ports, [&](unsigned port) {
    const torus::NodeId id{first_ + index};
    ++tally_.crossings[wiring_.boundary_at(id, torus::directions[port])].torus_beats;
  });
}

void Partition::send_on_tree(std::uint32_t index, unsigned bundle, Tick now) {
  const unsigned near_end = bundle % tree_links;
  const Wiring::TreeLink& link = wiring_.tree_link(torus::NodeId{first_ + index}, near_end);
  if (!link.exists) {
    return;
  }
  TreeBundle bits = sites_[index].node->tree_output(bundle);
  Saboteur* const saboteur = sites_[index].saboteur.get();
  const bool arrives = saboteur == nullptr || saboteur->pass_tree_bundle(bundle, bits, now);
  const unsigned first_port =
      hal::size::ports + (bundle - near_end + link.far_end) * pieces_per_bundle;
  for (unsigned piece = 0; arrives && piece < pieces_per_bundle; ++piece) {
    send(local(link.node), first_port + piece, Wire::beat, bits[piece], now);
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

inline void Partition::send(std::uint32_t site, unsigned port, Wire wire, const Beat& bits,
                            Tick now) {
  const Signal signal{torus::NodeId{first_ + site}, static_cast<std::uint8_t>(port), wire, bits};
  if (site < sites_.size()) {
    deliver(site, signal, now + 1);
  } else {
    sent_[parity(now)].push_back(signal);
  }
}

inline void Partition::deliver(std::uint32_t site, const Signal& signal, Tick when) {
  if (signal.wire == Wire::label) {
    if (Probe* const probe = blueprint_.probe_of(signal.to)) {
      probe->label_arrives(signal.port, signal.bits, when);
    }
    return;
  }
  Inbox& inbox = sites_[site].inboxes[parity(when)];
  const auto pin = static_cast<std::uint8_t>(1U << signal.port);
  if (signal.wire == Wire::credit) {
    inbox.credits_valid |= pin;
    inbox.credits[signal.port] = signal.bits[0];
  } else if (signal.port >= hal::size::ports) {
    const unsigned piece = signal.port - hal::size::ports;
    inbox.tree_valid |= static_cast<std::uint8_t>(1U << piece / pieces_per_bundle);
    inbox.tree[piece / pieces_per_bundle][piece % pieces_per_bundle] = signal.bits;
  } else {
    inbox.beats_valid |= pin;
    inbox.beats_first |= signal.wire == Wire::first_beat ? pin : std::uint8_t{0};
    inbox.beats[signal.port] = signal.bits;
  }
  wake_site(site);
}

}  // namespace toroid::sim
