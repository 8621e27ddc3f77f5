// A run of consecutive nodes that one thread clocks. It clocks only those that are awake, and
// builds each when it first wakes, so an idle node costs no time and little memory.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "model/node.hpp"
#include "model/saboteur.hpp"

namespace toroid::sim {

/// What all the partitions of a machine agree on.
struct Blueprint {
  Description machine;
  torus::Shape shape;
  std::uint64_t seed = 0;
  /// Gives a node's board. It is called once, from the thread that owns the node.
  std::function<Board&(torus::NodeId)> board_of;
  /// For each node, a bit for each core that has a rank. Empty if none has.
  std::vector<std::uint8_t> cores{};
  /// Gives a node's probe or null, the same each time. It is called from the thread that owns it.
  std::function<Probe*(torus::NodeId)> probe_of = [](torus::NodeId) { return nullptr; };
};

/// Sums over nodes, so they are the same however the machine is cut.
struct Tally {
  /// The beats on links that cross the boundaries of one level of regions.
  struct Crossings {
    std::uint64_t torus_beats = 0;
    std::uint64_t tree_beats = 0;

    friend bool operator==(const Crossings&, const Crossings&) = default;
  };

  std::uint64_t digest = 0;
  std::uint64_t link_beats = 0;
  std::uint64_t tree_beats = 0;
  std::uint64_t tree_reports = 0;  ///< On its side bands.
  std::array<Crossings, torus::Hierarchy::levels> crossings{};

  friend bool operator==(const Tally&, const Tally&) = default;
};

class alignas(64) Partition {
 public:
  Partition(const Blueprint& blueprint, const Wiring& wiring, std::uint32_t first_node,
            std::uint32_t nodes);
  Partition(const Partition&) = delete;
  Partition& operator=(const Partition&) = delete;
  ~Partition();

  [[nodiscard]] bool owns(torus::NodeId id) const { return local(id) < sites_.size(); }
  [[nodiscard]] bool has_built(torus::NodeId id) const { return sites_[local(id)].node != nullptr; }
  Node& node(torus::NodeId id);

  /// The node will be clocked at the next edge.
  void wake(torus::NodeId id) { wake_site(local(id)); }

  /// Takes in those of `signals` that are for its own nodes, before the edge `now`.
  void receive(std::span<const Signal> signals, Tick now);
  void clock(Tick now);

  /// What the edge `when` sent to other partitions. It lasts through the next edge.
  [[nodiscard]] std::span<const Signal> sent_at(Tick when) const { return sent_[parity(when)]; }

  /// Whether the edge after `now` matters, here or for what was sent elsewhere.
  [[nodiscard]] bool busy(Tick now) const { return any_awake_ || !sent_at(now).empty(); }

  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] bool assertion_failed() const;

  static std::uint64_t footprint_per_node();

 private:
  struct Site {
    std::unique_ptr<Node> node;
    Probe* probe;
    std::unique_ptr<Saboteur> saboteur;                      // only if there are faults
    std::array<std::uint32_t, hal::size::ports> neighbours;  // local numbers; some are not owned
    unsigned boundary_ports;       // a bit for each output that leaves a region
    std::array<Inbox, 2> inboxes;  // for even and odd edges
  };

  static std::size_t parity(Tick tick) { return count_of(tick) % 2; }
  [[nodiscard]] std::uint32_t local(torus::NodeId id) const { return torus::index_of(id) - first_; }

  void wake_site(std::uint32_t site) {
    awake_[site / 64] |= std::uint64_t{1} << site % 64;
    awake_words_[site / 64 / 64] |= std::uint64_t{1} << site / 64 % 64;
    any_awake_ = true;
  }

  Node& build(std::uint32_t site);
  void clock_site(std::uint32_t index, Tick now);
  void count_crossings(std::uint32_t index, unsigned ports);
  void send_on_tree(std::uint32_t index, unsigned bundle, Tick now);
  void deliver(std::uint32_t site, const Signal& signal, Tick when);
  void send(std::uint32_t site, unsigned port, Wire wire, const Beat& bits, Tick now);

  const Blueprint& blueprint_;
  const Wiring& wiring_;
  std::uint32_t first_;
  std::unique_ptr<VerilatedContext> context_;
  std::vector<Site> sites_;
  std::vector<std::uint64_t> awake_, clocking_;              // a bit for each site
  std::vector<std::uint64_t> awake_words_, clocking_words_;  // a bit for each word of those
  bool any_awake_ = false;
  std::array<std::vector<Signal>, 2> sent_;
  Tally tally_;
};

}  // namespace toroid::sim
