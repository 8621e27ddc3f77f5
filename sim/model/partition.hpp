// The run of consecutive nodes that one member of a team clocks. It clocks only those that are
// awake, and builds each when it first wakes, so an idle node costs no time and little memory.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <vector>

#include "model/cabling/blueprint.hpp"
#include "model/cabling/saboteur.hpp"
#include "model/node/node.hpp"
#include "model/roster.hpp"
#include "model/tally.hpp"
#include "team/team.hpp"

namespace toroid::sim {

/// What the nodes of one partition are attached to.
class Fittings {
 public:
  virtual Board& board_of(torus::NodeId id) = 0;

 protected:
  ~Fittings() = default;
};

class Partition {
 public:
  Partition(const Blueprint& blueprint, Team& team, Fittings& fittings, Probes* probes);
  Partition(const Partition&) = delete;
  Partition& operator=(const Partition&) = delete;
  ~Partition();

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] torus::NodeId id_of(std::uint32_t site) const {
    return torus::NodeId{first_ + site};
  }
  [[nodiscard]] std::uint32_t site_of(torus::NodeId id) const {
    return torus::index_of(id) - first_;
  }
  [[nodiscard]] bool owns(torus::NodeId id) const { return site_of(id) < size_; }
  [[nodiscard]] bool has_built(torus::NodeId id) const {
    return sites_[site_of(id)].node.has_value();
  }
  Node& node(torus::NodeId id) { return node_at(site_of(id)); }

  /// The node will be clocked at the next edge.
  void wake(torus::NodeId id) { next_.add(site_of(id)); }

  /// Signals for other partitions are left in the team's outgoing parcels.
  void clock(Tick now);

  /// Takes in a signal from another partition, before the edge `when`.
  void receive(const Signal& signal, Tick when);

  /// Whether the next edge matters, here or for what the last one sent elsewhere.
  [[nodiscard]] bool busy() const { return !next_.sites().empty() || sent_elsewhere_; }

  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] bool assertion_failed() const;

  static std::uint64_t footprint_per_node();

 private:
  struct alignas(64) Site {
    std::array<std::uint32_t, hal::size::ports> neighbours;  // some are past this partition's
    unsigned boundary_ports;                                 // outputs that leave a region
    std::unique_ptr<Saboteur> saboteur;                      // only if there are faults
    Probe* probe;
    std::optional<Node> node;
    std::array<Inbox, 2> inboxes;
  };

  Node& node_at(std::uint32_t site) { return sites_[site].node ? *sites_[site].node : build(site); }
  Node& build(std::uint32_t index);
  void clock_site(std::uint32_t index, Tick now);
  void prefetch_site(std::uint32_t index) const;
  void send_beat(Site& site, unsigned port, bool first, Tick now);
  void send_credit(Site& site, unsigned port, Tick now);
  void count_crossings(std::uint32_t index, unsigned ports);
  void send_on_tree(std::uint32_t index, unsigned bundle, Tick now);
  void send(std::uint32_t site, unsigned port, Wire wire, const Beat& bits, Tick now);
  void send_elsewhere(const Signal& signal);
  void deliver(std::uint32_t site, unsigned port, Wire wire, const Beat& bits, Tick when);

  const Blueprint& blueprint_;
  Team& team_;
  Fittings& fittings_;
  Probes* probes_;
  std::uint32_t nodes_per_partition_;
  std::uint32_t first_;
  std::uint32_t size_;
  std::unique_ptr<VerilatedContext> context_;
  std::vector<Site> sites_;
  Roster current_, next_;
  std::size_t filling_ = 0;  // which of each site's inboxes is for the next edge
  bool sent_elsewhere_ = false;
  const void* last_built_ = nullptr;
  Tally tally_;
};

}  // namespace toroid::sim
