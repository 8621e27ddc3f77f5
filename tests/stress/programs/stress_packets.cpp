// Every rank floods every other with numbered packets, straight through the DMA engine. Each packet
// must come once and unchanged, and in order unless it may adapt. Most are small, so that a run
// moves many.
//
//   stress_packets SEED PACKETS_FROM_EACH_RANK
#include <algorithm>

#include "support/dma_on_rank.hpp"
#include "torus/rank_map.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

/// Each has a FIFO and a lane. The first keeps to the priority channel, and the second to escape.
constexpr std::uint32_t streams = 4;
constexpr std::uint32_t ordered_streams = 2;

constexpr std::uint32_t pattern_starts = 4096;

/// In a packet's number: nothing follows it, and the rest of the number says how many came before.
constexpr std::uint32_t last_mark = 1U << 31;

/// A flow is one stream from one rank. Both ends work out a packet's payload from its number.
std::span<const std::uint8_t> payload_of(std::span<const std::uint8_t> pattern, std::uint32_t flow,
                                         std::uint32_t number) {
  const std::uint32_t hash = (flow * 40503 + number) * 2654435761U;
  const std::uint32_t longest = hash >> 27 == 0 ? hal::size::payload_bytes : 16;
  return pattern.subspan((hash >> 4) % pattern_starts, (hash >> 16) % (longest + 1));
}

class Source {
 public:
  Source(int seed, std::uint32_t packets, std::span<const std::uint8_t> pattern)
      : pattern_{pattern}, random_{seed + own_rank()}, left_{packets} {
    const torus::RankMap map{hal::personality()};
    const torus::Place own = own_place();
    for (std::uint32_t rank = 0; rank < ranks_; ++rank) {
      places_[rank] = map.place_of(torus::Rank{rank});
      is_near_[rank] = places_[rank].node == own.node;
    }
    const unsigned core = own.core;
    const hal::Tuning& tuning = hal::personality().tuning;
    counter_ = dma::counter(core, 0);
    dma::Counter::injection(counter_).open_wide();
    for (unsigned stream = 0; stream < streams; ++stream) {
      fifos_[stream].open(
          dma::injection_fifo(core, stream),
          stream == 0 ? dma::priority_lane(core) : dma::ordinary_lane((3 * core + stream) % 8),
          {tuning.injection_slots, static_cast<dma::RingIndex>(tuning.first_index)});
    }
    // In a third of the runs, a quarter of all packets go to one rank.
    Sequence shared{seed};
    crowded_ = shared.below(3 * ranks_);
  }

  /// Returns whether there was room for anything.
  bool send() {
    bool sent = false;
    for (std::uint32_t stream = 0; stream < streams; ++stream) {
      dma::InjectionFifo& fifo = fifos_[stream];
      fifo.refresh();
      const dma::RingIndex before = fifo.mark();
      for (; fifo.room() > 0 && left_ > 0; --left_) {
        push(stream, next_destination(), 0);
      }
      while (fifo.room() > 0 && ended_[stream] < ranks_) {
        push(stream, ended_[stream]++, last_mark);
      }
      if (fifo.mark() != before) {
        fifo.ring_doorbell();
        sent = true;
      }
    }
    return sent;
  }

  [[nodiscard]] bool has_finished() const {
    return std::ranges::min(ended_) == ranks_ && std::ranges::all_of(fifos_, [](const auto& fifo) {
             return fifo.has_retired(fifo.mark());
           });
  }

 private:
  /// A second draw sends fewer packets to this node, which would try no link.
  std::uint32_t next_destination() {
    if (crowded_ < ranks_ && left_ % 4 == 0) {
      return crowded_;
    }
    const std::uint32_t first = random_.below(ranks_);
    return is_near_[first] ? random_.below(ranks_) : first;
  }

  void push(std::uint32_t stream, std::uint32_t to, std::uint32_t mark) {
    const std::uint32_t number = mark | sent_[to * streams + stream]++;
    const std::span payload = payload_of(pattern_, first_flow_ + stream, number);
    const torus::Route route{places_[to].node};
    fifos_[stream].push(
        {dma::fifo_header(stream < ordered_streams ? route : route.adaptive(),
                          dma::reception_fifo(places_[to].core, 0), first_flow_ + stream, number),
         {counter_, 0, at(payload.data()).offset},
         static_cast<std::uint32_t>(payload.size())});
  }

  std::uint32_t ranks_ = hal::personality().ranks;
  std::uint32_t first_flow_ = hal::personality().rank * streams;
  std::span<const std::uint8_t> pattern_;
  Sequence random_;
  std::uint32_t left_;
  std::uint32_t crowded_;
  dma::CounterId counter_;
  std::span<torus::Place> places_ = make_array<torus::Place>(ranks_);
  std::span<bool> is_near_ = make_array<bool>(ranks_);
  std::span<std::uint32_t> sent_ = make_array<std::uint32_t>(ranks_ * streams);
  std::array<dma::InjectionFifo, streams> fifos_;
  std::array<std::uint32_t, streams> ended_{};
};

class Sink {
 public:
  Sink(std::uint32_t most_packets, std::span<const std::uint8_t> pattern) : pattern_{pattern} {
    const hal::Personality& self = hal::personality();
    inbox_.open(
        dma::reception_fifo(own_place().core, 0),
        {self.tuning.reception_slots, static_cast<dma::RingIndex>(self.tuning.first_index)});
    for (Flow& flow : flows_) {
      flow.seen = make_bytes(most_packets / 8 + 1);
    }
  }

  /// Returns whether anything had come.
  bool receive() {
    const bool any = inbox_.has_packet();
    for (bool more = any; more; more = inbox_.has_packet()) {
      check(inbox_.front());
      inbox_.pop();
    }
    return any;
  }

  [[nodiscard]] bool has_finished() const { return finished_ == flows_.size(); }

 private:
  struct Flow {
    std::span<std::uint8_t> seen;  ///< A bit for each number.
    std::uint32_t arrived;
    std::uint32_t all;  ///< 0 until the last has come.
  };

  void check(const dma::Packet& packet) {
    const std::uint32_t index = packet.header[2].get();
    const std::uint32_t marked = packet.header[3].get();
    const std::uint32_t number = marked & ~last_mark;
    RANK_CHECK(index < flows_.size() && number / 8 < flows_[index].seen.size());
    Flow& flow = flows_[index];

    const bool is_new = (flow.seen[number / 8] >> number % 8 & 1) == 0;
    const bool is_in_order = index % streams >= ordered_streams || number == flow.arrived;
    const std::span payload = payload_of(pattern_, index, marked);
    const bool is_unchanged =
        packet[hal::header::bytes] == payload.size() &&
        __builtin_memcmp(packet.payload.data(), payload.data(), payload.size()) == 0;
    RANK_CHECK(is_new);
    RANK_CHECK(is_in_order);
    RANK_CHECK(is_unchanged);

    flow.seen[number / 8] |= static_cast<std::uint8_t>(1U << number % 8);
    flow.all = marked != number ? number + 1 : flow.all;
    finished_ += ++flow.arrived == flow.all ? 1 : 0;
  }

  std::span<const std::uint8_t> pattern_;
  std::span<Flow> flows_ = make_array<Flow>(hal::personality().ranks * streams);
  std::size_t finished_ = 0;
  dma::ReceptionFifo inbox_;
};

}  // namespace

int main(int argc, char** argv) {
  RANK_CHECK(argc == 3);
  const int seed = number_in(argv[1]);
  const auto packets = static_cast<std::uint32_t>(number_in(argv[2]));
  const std::span pattern = make_bytes(pattern_starts + hal::size::payload_bytes);
  fill(pattern, seed);

  Sink incoming{packets, pattern};
  Source outgoing{seed, packets, pattern};
  while (!outgoing.has_finished() || !incoming.has_finished()) {
    const bool sent = outgoing.send();
    if (!incoming.receive() && !sent && !(outgoing.has_finished() && incoming.has_finished())) {
      hal::wait_for_event({"stress_packets"});
    }
  }
  return 0;
}
