// Where an observer is clipped to one node. It reads pins, and drives none but `watch_i`.
#pragma once

#include <array>

#include "model/cabling/wires.hpp"
#include "model/tick.hpp"

class Vnode;

namespace toroid::sim {

/// Every call comes from the thread of the node's partition.
///
/// A packet's header does not say where it came from or when. So probes pass a label along with
/// each packet, on a wire of its own that the RTL never sees.
class Probe {
 public:
  Probe() = default;
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  virtual ~Probe() = default;

  /// The inputs are still as that edge found them.
  virtual void note_edge(const Vnode& pins, Tick now) = 0;

  /// Its packet's header comes to that input at the edge `when`.
  virtual void label_arrives(unsigned port, const Beat& label, Tick when) = 0;

  unsigned labels_valid = 0;  ///< A bit for each output that began a packet at the last edge.
  std::array<Beat, hal::size::ports> labels{};
};

class Probes {
 public:
  /// It is asked once for each node that is built, and may give null.
  virtual Probe* probe_for(torus::NodeId id) = 0;

 protected:
  ~Probes() = default;
};

}  // namespace toroid::sim
