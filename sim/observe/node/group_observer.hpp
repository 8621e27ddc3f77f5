// Watches one core's DMA group: its FIFOs, and what it sends to whom by which protocol.
#pragma once

#include <boost/circular_buffer.hpp>
#include <span>
#include <unordered_map>
#include <vector>

#include "hal/map/tree.hpp"
#include "observe/node/label.hpp"
#include "observe/scope.hpp"
#include "torus/header.hpp"

namespace toroid::sim {

/// The DMA group whose FIFO or counter a header names, and its node.
torus::Place destination_of(const torus::Header& header);

class GroupObserver {
 public:
  /// The DMA engine has put a packet into the router.
  struct Sent {
    unsigned fifo;
    bool ends_descriptor;
    torus::Header header;
    std::span<const std::byte> payload;
  };

  GroupObserver(const Scope& scope, const torus::Place& place);

  void fifo_register_written(std::uint32_t block, unsigned fifo, std::uint32_t number,
                             std::uint32_t value, Tick now);
  void tree_line_written() { volumes_[tree].bytes += sizeof(hal::Line); }

  /// Completes the packet's label.
  void packet_sent(const Sent& sent, Label& label, Latencies& latencies, Tick now);
  void packet_taken(const torus::Header& header, const Label& label, Tick now);
  void fifo_was_full(Tick since, Tick until) { fifo_full_.cover(since, until); }

  /// `counters` are those of the group's rank.
  void finish(const Periods& periods, RankCounters& counters, Findings& into);

 private:
  enum Protocol : std::uint8_t { short_message, eager, rendezvous, put, get, tree, protocols };

  /// What one packet adds to a protocol's volume.
  struct Share {
    Protocol protocol;
    Volume volume;
  };

  struct InjectionFifo {
    boost::circular_buffer<Tick> posted;  ///< When each descriptor that is still to be sent came.
    std::uint16_t tail = 0;
    bool serves_gets = false;
    bool has_begun = false;   ///< On its oldest descriptor,
    std::uint64_t bytes = 0;  ///< of which this much was data.
    std::uint32_t place = 0;  ///< Where its latest packets went,
    Volume unbooked;          ///< and what they have yet to add to `by_place_`.
  };

  struct ReceptionFifo {
    std::uint16_t head = 0;
    std::uint16_t tail = 0;
  };

  InjectionFifo& injection_fifo(unsigned number);
  ReceptionFifo& reception_fifo(unsigned number) { return reception_[number % reception_.size()]; }
  void book_traffic(InjectionFifo& fifo);
  static std::optional<Share> share_of(const Sent& sent);
  static void post(InjectionFifo& fifo, std::size_t descriptors, Tick now);

  const Scope& scope_;
  std::optional<torus::Rank> rank_;
  std::vector<InjectionFifo> injection_;  // up to the last that has been used
  std::array<ReceptionFifo, hal::size::reception_fifos> reception_{};
  std::uint64_t descriptors_ = 0;  // that the core has posted, and that are still to be sent
  QueuePeaks peaks_;
  std::array<Volume, protocols> volumes_{};
  std::unordered_map<std::uint32_t, Volume> by_place_;  // each message of which is a packet
  Series fifo_full_;
  EventLog<SendEvent> sends_;
  EventLog<ArrivalEvent> arrivals_;
};

}  // namespace toroid::sim
