// One Verilated node, with the models of what its register and memory ports lead to.
#pragma once

#include <array>
#include <boost/circular_buffer.hpp>
#include <cstdint>
#include <cstring>
#include <memory>

#include "hal/map/registers.hpp"
#include "machine/description.hpp"
#include "model/cabling/wiring.hpp"
#include "model/node/board.hpp"
#include "model/node/probe.hpp"
#include "model/random.hpp"

class Vnode;
class Vnode__Syms;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
class VerilatedContext;

namespace toroid::sim {

/// As many as the RTL can have in flight, so memory is never the narrower.
inline constexpr std::size_t bursts_in_flight = 8;

inline torus::Header header_on(const std::uint32_t* pins) {
  return {{pins[3], pins[2], pins[1], pins[0]}};
}

struct RegisterAccess {
  hal::RegisterAddress address;
  std::uint32_t data;
  bool write;
  std::uint8_t core;
  hal::Line line{};  ///< In place of `data`, for a window.

  [[nodiscard]] std::uint32_t block() const {
    return hal::address::block.unpack(static_cast<std::uint32_t>(address));
  }
};

class Node {
 public:
  Node(VerilatedContext& context, const Description& machine, const torus::Shape& shape,
       torus::NodeId id, std::uint64_t seed, Board& board, const Cabling& cabling = {},
       Probe* probe = nullptr);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  /// About how much of the host's memory a node takes.
  static std::uint64_t footprint();

  /// Where the RTL's state lies in the host's memory.
  [[nodiscard]] std::span<std::byte> state();
  // Hints to the host's cache: it is about to be clocked; a packet comes at the next tick.
  void prefetch() const;
  void prefetch_slot_for(unsigned port, const Beat& header) const;

  /// One clock edge. It adds any packet delivered to `digest`, and returns the live outputs.
  LiveWires clock(Tick now, LiveWires inputs, const Inbox& inbox, std::uint64_t& digest);

  // What those carry, until the next edge.
  [[nodiscard]] Beat beat_output(unsigned port) const {
    Beat beat;
    std::memcpy(beat.data(), beats_out_ + port * beat.size(), sizeof beat);
    return beat;
  }
  [[nodiscard]] std::uint32_t credit_output(unsigned port) const { return credits_out_[port]; }

  [[nodiscard]] TreeBundle tree_output(unsigned bundle) const;

  /// Whether the next edge matters even if no link brings anything.
  [[nodiscard]] bool needs_clock() const { return needs_clock_; }

  /// The access goes to the register port at the next edge that finds it free.
  void request(const RegisterAccess& access);

  /// Reads a register of a machine that has stopped, by giving this node an edge of its own.
  std::uint32_t examine(hal::RegisterAddress address);

  /// From now on, that output rests for this many ticks a beat more than its cable asks.
  void slow_down(unsigned port, std::uint32_t ticks);

  /// The test pins: bit n of the result says that lane n has room for a packet at the next edge.
  [[nodiscard]] unsigned lanes_with_room() const;
  void inject(unsigned lane, const torus::Header& header);

 private:
  struct Burst {
    Tick due;
    std::uint64_t address;
    std::uint16_t bytes;
    std::uint8_t group;
  };
  struct WriteBurst : Burst {
    std::array<std::byte, hal::size::packet_bytes> data;
  };

  void edge(Tick now = {});
  void drive_tree(unsigned live, const Inbox& inbox);
  void prefetch_copies() const;
  void drive_ports(Tick now);
  void serve_reads(Tick now);
  void serve_writes(Tick now);
  void present(const RegisterAccess& access);
  void sample_ports(Tick now, std::uint64_t& digest);
  void answer(const RegisterAccess& read, Tick now, std::uint64_t& digest);
  void note_packet(Tick now, std::uint64_t& digest);
  [[nodiscard]] std::uint64_t stamp(std::uint64_t what, Tick now) const;
  bool memory_ready();

  std::unique_ptr<Vnode> rtl_;
  Pins& pins_;  // those of `rtl_` are references to these
  Vnode__Syms& state_;
  const std::uint32_t* beats_out_;
  const std::uint32_t* credits_out_;

  bool needs_clock_ = false;
  bool ports_in_use_ = false;
  bool dma_awake_ = false;

  std::uint8_t interrupts_ = 0;
  Probe* probe_;
  Board& board_;
  const Description& machine_;
  torus::NodeId id_;
  std::uint64_t cable_rests_;
  Random stalls_;
  boost::circular_buffer<Burst> reads_;
  boost::circular_buffer<WriteBurst> writes_;
  boost::circular_buffer<RegisterAccess> accesses_;
};

}  // namespace toroid::sim
