// What a node's network hardware is attached to: memory and cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hal/map/tree.hpp"
#include "model/tick.hpp"
#include "torus/header.hpp"

namespace toroid::sim {

/// Every call comes from the thread of the node's partition, during the clock edge `now`.
class Board {
 public:
  Board() = default;
  Board(const Board&) = delete;
  Board& operator=(const Board&) = delete;
  virtual ~Board() = default;

  virtual void read_memory(unsigned /*group*/, std::uint64_t /*address*/,
                           std::span<std::byte> /*into*/) {}
  virtual void write_memory(unsigned /*group*/, std::uint64_t /*address*/,
                            std::span<const std::byte> /*from*/) {}

  virtual void register_read(unsigned /*core*/, std::uint32_t /*value*/, Tick /*now*/) {}
  virtual void line_read(unsigned /*core*/, const hal::Line& /*line*/, Tick /*now*/) {}

  /// Bit n of each mask is core n's line. An interrupt stays as it is until the next call.
  virtual void signal_cores(unsigned /*events*/, unsigned /*interrupts*/, Tick /*now*/) {}
  virtual void machine_check() {}

  virtual void packet_taken(const torus::Header& /*header*/, Tick /*now*/) {}
};

}  // namespace toroid::sim
