#include "model/node/node.hpp"

#include <Vnode.h>
#include <Vnode__Syms.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "hal/bytes.hpp"
#include "model/node/evaluate.hpp"

namespace toroid::sim {
namespace {

static_assert(std::endian::native == std::endian::little,
              "bursts are copied to pins byte for byte");

std::uint64_t straps_for(const Description& machine, const torus::Shape& shape, torus::NodeId id,
                         const DetourTable& detours) {
  namespace straps = hal::straps;
  const torus::Coordinates at = shape.coordinates_of(id);
  const std::uint64_t place = straps::detours.pack(detours.rows.empty() ? 0 : 1) |
                              straps::x.pack(at[0]) | straps::y.pack(at[1]) | straps::z.pack(at[2]);
  return place << 32 | straps::dead.pack(detours.dead_ports) |
         straps::bubble.pack(machine.bubble_rule ? 1 : 0) |
         straps::wraps.pack(shape.wraps ? 1 : 0) | straps::last_x.pack(shape.size[0] - 1) |
         straps::last_y.pack(shape.size[1] - 1) | straps::last_z.pack(shape.size[2] - 1);
}

/// Where a bundle is among a node's pins.
template <typename BeatPins, typename BandPins>
std::span<std::uint32_t> pins_of(unsigned bundle, BeatPins& beats, BandPins& bands) {
  constexpr std::size_t beat_words = sizeof beats / sizeof(std::uint32_t) / tree_links;
  constexpr std::size_t band_words = sizeof bands / sizeof(std::uint32_t) / tree_links;
  static_assert(beat_words == tree_beat_words && band_words == tree_band_words);
  static_assert(std::max(sizeof beats, sizeof bands) <= tree_links * sizeof(TreeBundle));
  return bundle < tree_links
             ? std::span{beats.data() + bundle * beat_words, beat_words}
             : std::span{bands.data() + (bundle - tree_links) * band_words, band_words};
}

}  // namespace

Node::Node(VerilatedContext& context, const Description& machine, const torus::Shape& shape,
           torus::NodeId id, std::uint64_t seed, Board& board, const Cabling& cabling, Probe* probe)
    : rtl_{std::make_unique<Vnode>(&context, "")},
      pins_{*rtl_->rootp},
      state_{*pins_.vlSymsp},
      beats_out_{pins_.link_beat_o.data()},
      credits_out_{pins_.credit_o.data()},
      probe_{probe},
      board_{board},
      machine_{machine},
      id_{id},
      cable_rests_{cabling.torus_rests},
      stalls_{~seed, torus::index_of(id)},
      reads_(bursts_in_flight),
      writes_(bursts_in_flight),
      accesses_(hal::size::groups) {
  pins_.straps_i = straps_for(machine, shape, id, cabling.detours);
  pins_.link_rests_i = cabling.torus_rests;
  pins_.tree_straps_i = cabling.tree_straps;
  pins_.watch_i = probe != nullptr ? 1 : 0;
  pins_.ungated_i = machine.skip_idle ? 0 : 1;
  pins_.reset_i = 1;
  pins_.clk_i = 0;
  rtl_->eval_step();
  edge();
  for (std::uint32_t row = 0; row < cabling.detours.rows.size(); ++row) {
    pins_.detour_i = hal::joined(hal::detour::load.pack(1) | hal::detour::row.pack(row),
                                 cabling.detours.rows[row]);
    edge();
  }
  pins_.reset_i = 0;
}

Node::~Node() = default;

std::uint64_t Node::footprint() {
  return sizeof(Node) + sizeof(Vnode) + sizeof(Vnode__Syms) + bursts_in_flight * sizeof(WriteBurst);
}

std::span<std::byte> Node::state() { return std::as_writable_bytes(std::span{&state_, 1}); }

LiveWires Node::clock(Tick now, LiveWires inputs, const Inbox& inbox, std::uint64_t& digest) {
  Pins& pins = pins_;  // or each store to a pin would make the compiler reload this
  pins.link_valid_i = inputs.beats;
  pins.link_first_i = inputs.headers;
  pins.credit_valid_i = inputs.credits;
  // Copying idle wires too is quicker than asking which are idle.
  std::memcpy(pins.link_beat_i.data(), inbox.beats.data(), sizeof inbox.beats);
  std::memcpy(pins.credit_i.data(), inbox.credits.data(), sizeof inbox.credits);
  if (inputs.tree != 0) {
    drive_tree(inputs.tree, inbox);
  }
  if (ports_in_use_) {
    drive_ports(now);
  }
  edge(now);
  pins.test_valid_i = pins.tree_beat_valid_i = pins.tree_band_valid_i = 0;
  if (ports_in_use_ ||
      (pins.read_valid_o | pins.write_valid_o | pins.event_o | pins.machine_check_o) != 0) {
    sample_ports(now, digest);
  }
  if (pins.taken_o != 0) {
    note_packet(now, digest);
  }
  if (pins.link_first_o != 0) {
    prefetch_copies();
  }
  dma_awake_ = ports_in_use_ || pins.node__DOT__dma_has_work != 0;
  needs_clock_ = ports_in_use_ || pins.idle_o == 0;
  return {pins.link_valid_o, pins.link_first_o, pins.credit_valid_o,
          static_cast<std::uint8_t>(pins.tree_beat_valid_o | pins.tree_band_valid_o << tree_links)};
}

TreeBundle Node::tree_output(unsigned bundle) const {
  const std::span pins = pins_of(bundle, pins_.tree_beat_o, pins_.tree_band_o);
  TreeBundle bits{};
  std::memcpy(bits.data(), pins.data(), pins.size_bytes());
  return bits;
}

inline void Node::edge(Tick now) {
  pins_.clk_i ^= 1;
  evaluate_tick(*rtl_, pins_);
  if (probe_ != nullptr) [[unlikely]] {
    probe_->note_edge(pins_, now);
  }
}

void Node::drive_tree(unsigned live, const Inbox& inbox) {
  pins_.tree_beat_valid_i = live % (1U << tree_links);
  pins_.tree_band_valid_i = static_cast<std::uint8_t>(live >> tree_links);
  for (unsigned bundle = 0; bundle < tree_bundles; ++bundle) {
    if ((live >> bundle & 1) != 0) {
      const std::span pins = pins_of(bundle, pins_.tree_beat_i, pins_.tree_band_i);
      std::memcpy(pins.data(), inbox.tree[bundle].data(), pins.size_bytes());
    }
  }
}

bool Node::memory_ready() {
  return machine_.memory_stall == 0 || stalls_.fraction() >= machine_.memory_stall;
}

void Node::drive_ports(Tick now) {
  serve_reads(now);
  serve_writes(now);
  if (!accesses_.empty()) {
    present(accesses_.front());
  }
}

void Node::serve_reads(Tick now) {
  const bool owes = !reads_.empty();
  if (owes && reads_.front().due <= now) {
    const Burst& burst = reads_.front();
    board_.read_memory(burst.group, burst.address,
                       {reinterpret_cast<std::byte*>(pins_.read_data_i.data()), burst.bytes});
    pins_.read_done_i = 1;
    reads_.pop_front();
  }
  if (pins_.read_valid_o != 0 && !reads_.full() && memory_ready()) {
    // The request has been on the pins for a tick already.
    const Tick due = now + (machine_.memory_latency - 1);
    reads_.push_back({due, pins_.read_address_o, pins_.read_bytes_o, pins_.read_group_o});
    pins_.read_ready_i = 1;
  }
  if (probe_ != nullptr &&
      ((owes && pins_.read_done_i == 0) || pins_.read_valid_o != pins_.read_ready_i)) {
    probe_->memory_stalls(MemoryPort::reads, now);
  }
}

void Node::serve_writes(Tick now) {
  const bool owes = !writes_.empty();
  if (owes && writes_.front().due <= now) {
    const WriteBurst& burst = writes_.front();
    board_.write_memory(burst.group, burst.address, {burst.data.data(), burst.bytes});
    pins_.write_done_i = 1;
    writes_.pop_front();
  }
  if (pins_.write_valid_o != 0 && !writes_.full() && memory_ready()) {
    const Tick due = now + (machine_.memory_latency - 1);
    writes_.push_back({{due, pins_.write_address_o, pins_.write_bytes_o, pins_.write_group_o},
                       std::bit_cast<decltype(WriteBurst::data)>(pins_.write_data_o)});
    pins_.write_ready_i = 1;
  }
  if (probe_ != nullptr &&
      ((owes && pins_.write_done_i == 0) || pins_.write_valid_o != pins_.write_ready_i)) {
    probe_->memory_stalls(MemoryPort::writes, now);
  }
}

void Node::present(const RegisterAccess& access) {
  pins_.register_valid_i = pins_.register_ready_o;
  pins_.register_write_i = access.write ? 1 : 0;
  pins_.register_address_i = static_cast<std::uint32_t>(access.address);
  pins_.register_data_i = access.data;
  if (access.block() == hal::block::tree || access.block() == hal::block::window) {
    std::ranges::copy(access.line, pins_.register_line_i.data());
  }
}

void Node::answer(const RegisterAccess& read, Tick now, std::uint64_t& digest) {
  if (read.block() != hal::block::window) {
    return board_.register_read(read.core, pins_.register_data_o, now);
  }
  hal::Line line{};
  std::copy_n(pins_.register_line_o.data(), line.size(), line.begin());
  digest += stamp(static_cast<std::uint32_t>(read.address), now);
  board_.line_read(read.core, line, now);
}

void Node::sample_ports(Tick now, std::uint64_t& digest) {
  pins_.register_valid_i = pins_.read_ready_i = pins_.read_done_i = pins_.write_ready_i =
      pins_.write_done_i = 0;

  if (pins_.register_done_o != 0) {
    if (!accesses_.front().write) {
      answer(accesses_.front(), now, digest);
    }
    accesses_.pop_front();
  }
  if (pins_.event_o != 0 || pins_.interrupt_o != interrupts_) {
    interrupts_ = pins_.interrupt_o;
    board_.signal_cores(pins_.event_o, pins_.interrupt_o, now);
  }
  if (pins_.machine_check_o != 0) {
    board_.machine_check();
  }
  ports_in_use_ = (pins_.read_valid_o | pins_.write_valid_o) != 0 || !reads_.empty() ||
                  !writes_.empty() || !accesses_.empty();
}

std::uint64_t Node::stamp(std::uint64_t what, Tick now) const {
  return mix(mix(mix(count_of(now)) + torus::index_of(id_)) + what);
}

void Node::note_packet(Tick now, std::uint64_t& digest) {
  const torus::Header header = header_on(pins_.taken_header_o.data());
  // A sum does not depend on the order of nodes. Words 2 and 3 may hold host addresses.
  const std::uint64_t what = std::uint64_t{header.words[0]} << 32 | header.words[1];
  digest += stamp(what, now);
  board_.packet_taken(header, now);
}

void Node::request(const RegisterAccess& access) {
  if (accesses_.full()) {
    accesses_.set_capacity(2 * accesses_.capacity());
  }
  accesses_.push_back(access);
  ports_in_use_ = dma_awake_ = true;
}

std::uint32_t Node::examine(hal::RegisterAddress address) {
  probe_ = nullptr;
  pins_.link_valid_i = pins_.credit_valid_i = 0;
  present({address, 0, false, 0});
  edge();
  pins_.register_valid_i = 0;
  return pins_.register_data_o;
}

void Node::slow_down(unsigned port, std::uint32_t ticks) {
  constexpr std::uint64_t most = 0xff;
  const unsigned shift = 8 * port;
  const std::uint64_t rest = std::min((cable_rests_ >> shift & most) + ticks, most);
  pins_.link_rests_i = (pins_.link_rests_i & ~(most << shift)) | rest << shift;
}

unsigned Node::lanes_with_room() const { return pins_.test_room_o; }

void Node::inject(unsigned lane, const torus::Header& header) {
  dma_awake_ = true;
  pins_.test_valid_i = 1;
  pins_.test_lane_i = static_cast<std::uint8_t>(lane);
  std::ranges::reverse_copy(header.words, &pins_.test_header_i[0]);
}

}  // namespace toroid::sim
