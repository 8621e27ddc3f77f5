#include "observe/node/group_observer.hpp"

#include <cstring>

#include "hal/bytes.hpp"
#include "hal/map/registers.hpp"
#include "torus/wire.hpp"

namespace toroid::sim {
namespace {

namespace wire = torus::wire;

constexpr std::array protocol_names{"short", "eager", "rendezvous", "put", "get", "tree"};

/// Zero past the end, since firmware of any kind may have made the packet.
std::uint32_t word_at(std::span<const std::byte> payload, std::size_t offset) {
  hal::WireWord word{0};
  if (offset + sizeof word <= payload.size()) {
    std::memcpy(&word, payload.data() + offset, sizeof word);
  }
  return word.get();
}

}  // namespace

torus::Place destination_of(const torus::Header& header) {
  const std::uint32_t kind = header[hal::header::kind];
  const std::uint32_t in_a_group = kind == hal::kind::fifo  ? hal::size::reception_fifos
                                   : kind == hal::kind::put ? hal::size::counters
                                                            : hal::size::injection_fifos;
  return {{header[hal::header::x], header[hal::header::y], header[hal::header::z]},
          header[hal::header::target] / in_a_group % hal::size::groups};
}

GroupObserver::GroupObserver(const Scope& scope, const torus::Place& place)
    : scope_{scope}, rank_{scope.rank_at(place)}, sends_{scope}, arrivals_{scope} {}

GroupObserver::InjectionFifo& GroupObserver::injection_fifo(unsigned number) {
  const std::size_t index = number % hal::size::injection_fifos;
  if (index >= injection_.size()) {
    injection_.resize(index + 1);
  }
  return injection_[index];
}

void GroupObserver::book_traffic(InjectionFifo& fifo) {
  if (fifo.unbooked.messages != 0) {
    by_place_[fifo.place] += std::exchange(fifo.unbooked, {});
  }
}

void GroupObserver::post(InjectionFifo& fifo, std::size_t descriptors, Tick now) {
  if (fifo.posted.reserve() < descriptors) {
    fifo.posted.set_capacity(2 * fifo.posted.size() + descriptors);
  }
  fifo.posted.insert(fifo.posted.end(), descriptors, now);
}

void GroupObserver::fifo_register_written(std::uint32_t block, unsigned fifo, std::uint32_t number,
                                          std::uint32_t value, Tick now) {
  const bool opens = number == hal::fifo_register::control;
  const auto index =
      static_cast<std::uint16_t>(opens ? hal::fifo_control::start.unpack(value) : value);
  if (block == hal::block::reception_fifo && opens) {
    reception_fifo(fifo) = {index, index};
  } else if (block == hal::block::reception_fifo && number == hal::fifo_register::head) {
    reception_fifo(fifo).head = index;
  } else if (block == hal::block::injection_fifo && opens) {
    book_traffic(injection_fifo(fifo));
    injection_fifo(fifo) = InjectionFifo();
    injection_fifo(fifo).tail = index;
  } else if (block == hal::block::injection_fifo && number == hal::fifo_register::tail) {
    InjectionFifo& ring = injection_fifo(fifo);
    const auto added = static_cast<std::uint16_t>(index - std::exchange(ring.tail, index));
    post(ring, added, now);
    descriptors_ += added;
    peaks_.injection = std::max(peaks_.injection, descriptors_);
  }
}

std::optional<GroupObserver::Share> GroupObserver::share_of(const Sent& sent) {
  const std::uint32_t bytes = sent.header[hal::header::bytes];
  const std::uint32_t whole = sent.ends_descriptor ? 1 : 0;
  if (sent.header[hal::header::kind] == hal::kind::put) {
    return Share{put, {whole, bytes}};
  }
  if (sent.header[hal::header::kind] == hal::kind::get) {
    // One that accepts an offer has a second descriptor, which tells the sender.
    const std::size_t length = 4 * (hal::header::record.words + hal::transfer::length.word);
    return bytes == hal::size::descriptor_bytes
               ? std::optional{Share{get, {1, word_at(sent.payload, length)}}}
               : std::nullopt;
  }
  const std::uint32_t info_bytes = std::min(sent.header[wire::info_bytes], bytes);
  switch (static_cast<wire::Type>(sent.header[wire::type])) {
    case wire::Type::short_message:
      return Share{short_message, {1, bytes - info_bytes}};
    case wire::Type::eager_data:
      return Share{eager, {whole, bytes}};
    case wire::Type::offer:
      return Share{rendezvous, {1, word_at(sent.payload, info_bytes)}};
    default:
      return std::nullopt;
  }
}

void GroupObserver::packet_sent(const Sent& sent, Label& label, Latencies& latencies, Tick now) {
  InjectionFifo& fifo = injection_fifo(sent.fifo);
  const std::uint32_t place = torus::RankMap::number_of(scope_.shape, destination_of(sent.header));
  if (place != fifo.place) {
    book_traffic(fifo);
    fifo.place = place;
  }
  fifo.unbooked += {1, label.bytes};

  if (fifo.posted.empty()) {
    return;  // It was opened afresh while the packet was being read.
  }
  const Tick posted = fifo.posted.front();
  label.posted = Label::low_word(posted);
  if (!std::exchange(fifo.has_begun, !sent.ends_descriptor)) {
    latencies.dma.add(now - posted);
    fifo.bytes = 0;
  }
  // The data of a reply are counted for the rank that offered or asked for them.
  const std::optional<Share> share = fifo.serves_gets ? std::nullopt : share_of(sent);
  if (share) {
    volumes_[share->protocol] += share->volume;
    fifo.bytes += share->volume.bytes;
  }
  if (!sent.ends_descriptor) {
    return;
  }
  fifo.posted.pop_front();
  descriptors_ -= fifo.serves_gets || descriptors_ == 0 ? 0 : 1;
  label.ends = Label::Ends::transfer;
  if (share && rank_ && scope_.traces && scope_.span.holds(posted)) {
    label.ends = Label::Ends::traced_message;
    sends_.add({label.id(now), *rank_, posted, protocol_names[share->protocol], fifo.bytes}, now);
  }
}

void GroupObserver::packet_taken(const torus::Header& header, const Label& label, Tick now) {
  const std::uint32_t target = header[hal::header::target];
  if (header[hal::header::kind] == hal::kind::fifo) {
    ReceptionFifo& fifo = reception_fifo(target);
    const auto slots = static_cast<std::uint16_t>(++fifo.tail - fifo.head);
    peaks_.reception = std::max<std::uint64_t>(peaks_.reception, slots);
  } else if (header[hal::header::kind] == hal::kind::get) {
    injection_fifo(target).serves_gets = true;
    post(injection_fifo(target), label.bytes / hal::size::descriptor_bytes, now);
  }
  if (label.ends == Label::Ends::traced_message && rank_) {
    arrivals_.add({label.id(now), *rank_, now}, now);
  }
}

void GroupObserver::finish(const Periods& periods, RankCounters& counters, Findings& into) {
  for (std::size_t protocol = 0; protocol < volumes_.size(); ++protocol) {
    if (volumes_[protocol].messages + volumes_[protocol].bytes != 0) {
      counters.protocols[protocol_names[protocol]] = volumes_[protocol];
    }
  }
  counters.peaks.injection = peaks_.injection;
  counters.peaks.reception = peaks_.reception;
  counters.fifo_full = fifo_full_;
  counters.fifo_full.recut(periods);
  for (InjectionFifo& fifo : injection_) {
    book_traffic(fifo);
  }
  for (const auto& [number, sent] : by_place_) {
    if (const auto to = scope_.rank_at(torus::RankMap::place_numbered(scope_.shape, number))) {
      into.counters.traffic.push_back({counters.rank, *to, sent.bytes, sent.messages});
    }
  }
  sends_.move_to(into.timeline.sends, into.timeline.full_at);
  arrivals_.move_to(into.timeline.arrivals, into.timeline.full_at);
}

}  // namespace toroid::sim
