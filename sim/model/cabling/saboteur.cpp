#include "model/cabling/saboteur.hpp"

#include <algorithm>
#include <bit>

#include "input/usage_error.hpp"
#include "machine/geometry.hpp"

namespace toroid::sim {
namespace {

constexpr unsigned first_tree_cable = hal::size::ports;

/// The most that the weakest check, a CRC-8, is sure to catch.
constexpr std::uint32_t most_bits_damaged = 3;

/// The node at each end of the outage's cable, and that node's number for it.
std::array<std::pair<torus::NodeId, unsigned>, 2> ends_of(const Outage& outage,
                                                          const torus::Shape& shape,
                                                          const Wiring& wiring) {
  const torus::NodeId near = shape.node_at(outage.node);
  if (!outage.way) {
    const Wiring::TreeLink& link = wiring.tree_link(near, tree_parent);
    return {{{near, first_tree_cable + tree_parent}, {link.node, first_tree_cable + link.far_end}}};
  }
  return {{{near, torus::index_of(*outage.way)},
           {shape.node_at(shape.neighbour(outage.node, *outage.way)),
            torus::index_of(torus::opposite(*outage.way))}}};
}

}  // namespace

void require_faults_fit(const Faults& faults, const torus::Shape& shape, const Wiring& wiring) {
  const auto require_node = [&](const torus::Coordinates& node) {
    if (!shape.contains(node)) {
      throw UsageError("a fault names node {}, which is outside {}", place_text(node),
                       size_text(shape.size));
    }
  };
  for (const Stop& stop : faults.stops) {
    require_node(stop.node);
  }
  for (const Slowdown& slowdown : faults.slowdowns) {
    require_node(slowdown.node);
  }
  for (const Outage& outage : faults.outages) {
    require_node(outage.node);
    if (outage.way ? !shape.has_link(outage.node, *outage.way)
                   : !wiring.tree_link(shape.node_at(outage.node), tree_parent).exists) {
      throw UsageError("a fault names a link that node {} lacks: {}", place_text(outage.node),
                       outage.way ? direction_text(*outage.way) : "it is the root of the tree");
    }
  }
}

Saboteur::Saboteur(const Faults& faults, const torus::Shape& shape, const Wiring& wiring,
                   torus::NodeId id, std::uint64_t seed)
    : faults_{faults},
      random_{mix(seed), torus::index_of(id)},
      stop_{faults.stop_of(shape.coordinates_of(id))} {
  for (const Outage& outage : faults.outages) {
    for (const auto& [node, cable] : ends_of(outage, shape, wiring)) {
      if (node == id) {
        outages_.push_back({cable, outage.start, outage.end});
      }
    }
  }
}

bool Saboteur::is_down(unsigned cable, Tick now) const {
  return std::ranges::any_of(outages_, [&](const Span& span) {
    return span.cable == cable && span.start <= now && now < span.end;
  });
}

void Saboteur::damage(std::span<std::uint32_t> words) {
  const auto bits = static_cast<std::uint32_t>(32 * words.size());
  std::uint32_t bit = random_.below(bits);
  for (std::uint32_t count = 1 + random_.below(most_bits_damaged); count > 0; --count) {
    words[bit / 32] ^= 1U << bit % 32;
    bit = (bit + 1 + random_.below(bits / most_bits_damaged - 1)) % bits;
  }
}

bool Saboteur::pass_beat(unsigned port, bool first, Beat& beat, Tick now) {
  Fate& fate = fates_[port];
  if (first) {
    // The pins hold a header's last word first.
    const std::uint32_t beats =
        beats_of(hal::header::bytes.unpack(beat[beat.size() - 1 - hal::header::bytes.word]));
    fate = {};
    fate.damaged_at = happens(faults_.corrupt) ? random_.below(beats) : fate.damaged_at;
    fate.lost_from =
        happens(faults_.drop) ? random_.below(2) * random_.below(beats) : fate.lost_from;
  }
  if (fate.beat == fate.damaged_at) {
    damage(beat);
  }
  return fate.beat++ < fate.lost_from && !is_down(port, now);
}

void Saboteur::pass_side_band(unsigned cable, std::span<std::uint32_t> words, Tick now) {
  if (happens(faults_.corrupt) || happens(faults_.drop) || is_down(cable, now)) {
    damage(words);
  }
}

void Saboteur::pass_credit(unsigned port, std::uint32_t& credit, Tick now) {
  pass_side_band(port, {&credit, 1}, now);
}

bool Saboteur::pass_tree_bundle(unsigned bundle, TreeBundle& bits, Tick now) {
  const unsigned cable = first_tree_cable + bundle % tree_links;
  auto words = std::bit_cast<std::array<std::uint32_t, sizeof bits / sizeof(std::uint32_t)>>(bits);
  const bool is_beat = bundle < tree_links;
  if (!is_beat) {
    pass_side_band(cable, std::span{words}.first(tree_band_words), now);
  } else if (happens(faults_.corrupt)) {
    damage(std::span{words}.first(tree_beat_words));
  }
  bits = std::bit_cast<TreeBundle>(words);
  return !is_beat || (!happens(faults_.drop) && !is_down(cable, now));
}

}  // namespace toroid::sim
