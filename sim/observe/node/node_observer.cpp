#include "observe/node/node_observer.hpp"

#include <Vnode___024root.h>

#include <bit>
#include <cstddef>

#include "model/node/node.hpp"

namespace toroid::sim {

/// `tap_events_t`, from its last member to its first.
struct NodeObserver::Events {
  std::array<std::uint32_t, hal::header::record.words> header;
  std::array<std::uint8_t, hal::size::ports> slots, channels;
  std::uint8_t started, injected, lane, offered_slot, refused, refused_fifo, valid;
};

namespace {

// `tap_waits_t`.
constexpr hal::Field stalled{"stalled", 0, 0, 24, "A bit for each channel of each output"};
constexpr hal::Field queued{"queued", 0, 24, 6, "A bit for each output"};
constexpr hal::Field set_aside{"set_aside", 0, 30, 1, "Some refused packet is still waiting"};

/// The slowdown of a link, from a byte for each that holds it less one.
std::uint32_t slowdown_in(std::uint64_t rests, unsigned link) {
  return static_cast<std::uint8_t>(rests >> 8 * link) + 1U;
}

}  // namespace

NodeObserver::NodeObserver(const Scope& scope, torus::NodeId id, Latencies& latencies)
    : scope_{scope},
      latencies_{latencies},
      id_{id},
      at_{scope.shape.coordinates_of(id)},
      hops_{scope} {
  if (std::ranges::count(scope.wave_nodes, id) != 0) {
    waves_ = std::make_unique<WaveRecorder>(id);
  }
}

GroupObserver& NodeObserver::group(unsigned number) {
  std::unique_ptr<GroupObserver>& group = groups_[number % groups_.size()];
  if (!group) {
    group = std::make_unique<GroupObserver>(scope_, torus::Place{at_, number});
  }
  return *group;
}

// At most edges there is nothing to note, so each kind of thing has one quick test.
void NodeObserver::note_edge(const Pins& pins, Tick now) {
  if (waves_ && now < scope_.span.end) [[unlikely]] {
    waves_->record(pins, now);
  }
  labels_valid = 0;
  if (pins.reset_i != 0) [[unlikely]] {
    return;
  }
  if (pins.register_valid_i != 0 && pins.register_write_i != 0) {
    note_register_write(pins, now);
  }
  if (reinterpret_cast<const std::uint8_t*>(pins.tap_events_o.data())[offsetof(Events, valid)] !=
      0) {
    note_events(pins, now);
  }
  if (pins.tap_waits_o != waits_) {
    note_waits(pins.tap_waits_o, now);
  }
  if ((pins.tree_beat_valid_o | pins.tap_retried_o) != 0) {
    note_tree_and_retries(pins, now);
  }
}

[[gnu::noinline]] void NodeObserver::note_events(const Pins& pins, Tick now) {
  const auto events = std::bit_cast<Events>(pins.tap_events_o);
  if (events.injected != 0) {
    note_injection(pins, events, now);
  }
  labels_valid = events.started;
  note_departures(pins, events, now);
  if (pins.taken_o != 0) {
    note_delivery(pins, stays_[events.offered_slot], now);
  }
  if (events.refused != 0 && set_aside.unpack(pins.tap_waits_o) != 0) {
    const unsigned group = events.refused_fifo / hal::size::reception_fifos % hal::size::groups;
    note_full_fifos(full_groups_ | 1U << group, now);
  }
}

[[gnu::noinline]] void NodeObserver::note_waits(std::uint32_t waits, Tick now) {
  waits_ = waits;
  links_.note_waits(stalled.unpack(waits), queued.unpack(waits), now);
  if (set_aside.unpack(waits) == 0) {
    note_full_fifos(0, now);
  }
}

void NodeObserver::memory_stalls(MemoryPort port, Tick now) {
  (port == MemoryPort::reads ? reads_stalled_ : writes_stalled_).add(now, 1);
}

[[gnu::noinline]] void NodeObserver::note_register_write(const Pins& pins, Tick now) {
  const std::uint32_t block = hal::address::block.unpack(pins.register_address_i);
  const std::uint32_t unit = hal::address::unit.unpack(pins.register_address_i);
  if (block == hal::block::window) {
    group(hal::tree_unit::core.unpack(unit)).tree_line_written();
  } else if (block == hal::block::injection_fifo || block == hal::block::reception_fifo) {
    const std::uint32_t in_a_group = block == hal::block::injection_fifo
                                         ? hal::size::injection_fifos
                                         : hal::size::reception_fifos;
    group(unit / in_a_group % hal::size::groups)
        .fifo_register_written(block, unit, hal::address::number.unpack(pins.register_address_i),
                               pins.register_data_i, now);
  }
}

void NodeObserver::admit(unsigned queue, const Label& label, Tick when) {
  stays_[queue * hal::size::slots + tails_[queue]++ % hal::size::slots] = {label, when};
}

void NodeObserver::label_arrives(unsigned port, const Beat& label, Tick when) {
  const auto known = std::bit_cast<Label>(label);
  admit(port * hal::size::channels + known.channel, known, when);
}

void NodeObserver::note_injection(const Pins& pins, const Events& events, Tick now) {
  const torus::Header header = header_on(events.header.data());
  const auto bytes = static_cast<std::uint8_t>(header[hal::header::bytes]);
  Label label{id_, Label::low_word(now), Label::low_word(now), bytes, 0, false, {}};
  torus::Place from{at_, 0};
  if (pins.sent_o != 0) {
    from.core = pins.sent_fifo_o / hal::size::injection_fifos;
    const std::span payload{reinterpret_cast<const std::byte*>(pins.read_data_i.data()), bytes};
    group(from.core).packet_sent({pins.sent_fifo_o, pins.sent_last_o != 0, header, payload}, label,
                                 latencies_, now);
  }
  label.followed = scope_.span.holds(now) && scope_.follows(from, destination_of(header));
  admit(link_queues + events.lane, label, now);
}

void NodeObserver::note_departures(const Pins& pins, const Events& events, Tick now) {
  for (const unsigned port : SetBits{events.started}) {
    Stay stay = stays_[events.slots[port]];
    stay.label.channel = events.channels[port];
    labels_[port] = std::bit_cast<Beat>(stay.label);
    latencies_.hop.add(now - stay.arrived - 1);
    const std::uint64_t ticks = links_.packet_starts(port, stay.label.channel, stay.label.bytes,
                                                     slowdown_in(pins.link_rests_i, port), now);
    note_hop(stay, port, ticks, now);
  }
}

void NodeObserver::note_delivery(const Pins& pins, const Stay& stay, Tick now) {
  const torus::Header header = header_on(pins.taken_header_o.data());
  const std::uint64_t in_network = Label::age(stay.label.injected, now);
  latencies_.network.add(in_network);
  latencies_.delivered.add(now, 1);
  latencies_.delivered_ticks.add(now, in_network);
  if (stay.label.ends != Label::Ends::nothing) {
    latencies_.transfer.add(Label::age(stay.label.posted, now));
  }
  if (header[hal::header::kind] != hal::kind::test) {
    group(destination_of(header).core).packet_taken(header, stay.label, now);
  }
  note_hop(stay, HopEvent::to_dma, 0, now);
}

void NodeObserver::note_hop(const Stay& stay, unsigned output, std::uint64_t ticks_on_link,
                            Tick now) {
  if (const Label& label = stay.label; label.followed) {
    hops_.add(
        {label.id(now), id_, stay.arrived, now, output, label.channel, label.bytes, ticks_on_link},
        now);
  }
}

[[gnu::noinline]] void NodeObserver::note_tree_and_retries(const Pins& pins, Tick now) {
  for (const unsigned link : SetBits{pins.tap_retried_o}) {
    links_.retries(link, now);
  }
  const std::uint32_t rests = hal::tree_straps::rests.unpack(pins.tree_straps_i);
  for (const unsigned link : SetBits{pins.tree_beat_valid_o}) {
    links_.tree_beat_leaves(link, slowdown_in(rests, link), now);
  }
}

void NodeObserver::note_full_fifos(std::uint32_t groups, Tick now) {
  full_groups_ = groups;
  full_fifos_.set(groups, now,
                  [&](unsigned number, Tick since) { group(number).fifo_was_full(since, now); });
}

void NodeObserver::finish(const Periods& periods, Tick end, Findings& into) {
  note_full_fifos(0, end);
  links_.finish(at_, periods, end, into.counters);
  if (reads_stalled_.total() + writes_stalled_.total() != 0) {
    reads_stalled_.recut(periods);
    writes_stalled_.recut(periods);
    into.counters.dma.push_back({at_, reads_stalled_, writes_stalled_});
  }

  hops_.move_to(into.timeline.hops, into.timeline.full_at);
  if (waves_) {
    into.waves.push_back(waves_->take_log());
  }
}

}  // namespace toroid::sim
