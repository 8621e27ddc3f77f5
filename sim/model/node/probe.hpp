// Where an observer is clipped to one node. It reads pins, and drives none but `watch_i`.
#pragma once

#include <cstdint>

#include "model/cabling/wires.hpp"
#include "model/tick.hpp"

class Vnode___024root;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace toroid::sim {

using Pins = Vnode___024root;

enum class MemoryPort : std::uint8_t { reads, writes };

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
  virtual void note_edge(const Pins& pins, Tick now) = 0;

  /// The quickest memory takes a request at the first edge that it can, and answers at the next.
  virtual void memory_stalls(MemoryPort port, Tick now) = 0;

  /// Its packet's header comes to that input at the edge `when`.
  virtual void label_arrives(unsigned port, const Beat& label, Tick when) = 0;

  /// Of a packet that left by that output at the last edge.
  [[nodiscard]] virtual Beat label_at(unsigned port) const = 0;

  unsigned labels_valid = 0;  ///< A bit for each output that has one.
};

class Probes {
 public:
  /// It is asked once for each node that is built, by the member that owns it. It may give null.
  virtual Probe* probe_for(torus::NodeId id, unsigned member) = 0;

 protected:
  ~Probes() = default;
};

}  // namespace toroid::sim
