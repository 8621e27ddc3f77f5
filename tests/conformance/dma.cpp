// Registers and each mode of the DMA engine, through the drivers alone. On each node, the rank that
// owns the last DMA group does the work.
#include <new>

#include "conformance/cases.hpp"
#include "support/dma_on_rank.hpp"

namespace toroid::test::conformance {
namespace {

constexpr std::uint32_t length = 2 * hal::size::payload_bytes + 37;

int all_nodes() { return static_cast<int>(shape().nodes()); }
int own_node() { return static_cast<int>(torus::index_of(shape().node_at(own_place().node))); }
int node_after(int steps) { return (own_node() + all_nodes() + steps) % all_nodes(); }

bool owns_group() {
  return own_place().core == (hal::personality().ranks_per_node > group ? group : 0);
}

/// Returns when every node has called it. Packets wait for a FIFO that is not open yet.
void meet(Sender& sender) {
  dma::ReceptionFifo inbox;
  inbox.open(inbox_id, {2});
  const auto tell_next = [&] {
    sender.post({dma::fifo_header(route_to(node_after(1)), inbox_id, 0, 0), at(nullptr), 0});
  };
  for (int lap = 0; lap < 2; ++lap) {
    if (own_node() == 0) {
      tell_next();
    }
    await([&] { return inbox.has_packet(); });
    inbox.pop();
    if (own_node() != 0) {
      tell_next();
    }
  }
}

/// Source and target are both out of alignment, and blank bytes lie round the target.
class Transfer {
 public:
  static constexpr std::uint32_t offset = 5;

  Transfer() {
    fill(from, own_node());
    expose(sink, into_, length);
  }

  void await_data_of(int node) const {
    await_zero(sink);
    RANK_CHECK(holds(into_.subspan(offset, length), node));
    RANK_CHECK(is_blank(into_.first(offset)) && is_blank(into_.subspan(offset + length)));
  }

  [[nodiscard]] bool is_untouched() const { return is_blank(into_); }

  const std::span<std::uint8_t> from = make_bytes(length + 3).subspan(3);

 private:
  std::span<std::uint8_t> into_ = make_bytes(length + 2 * offset);
};

}  // namespace

void registers() {
  const auto value_of = [](unsigned index) {
    return hal::register_at(hal::block::reception_counter,
                            own_place().core * hal::size::counters + index,
                            hal::counter_register::value);
  };
  // Each bit alone, then the bytes that a link must escape. Every rank has other values.
  const auto pattern = [](unsigned index) {
    return (index < 32 ? 1U << index : 0x7e7d7e7dU) ^ hal::personality().rank << 8;
  };
  for (unsigned index = 0; index <= 32; ++index) {
    hal::write(value_of(index), ~pattern(index));
    hal::write(value_of(index), pattern(index));
  }
  for (unsigned index = 0; index <= 32; ++index) {
    RANK_CHECK(hal::read(value_of(index)) == pattern(index));
  }
}

void local_copy() {
  if (owns_group()) {
    Sender sender;
    const Transfer transfer;
    sender.put(route_to(node_after(1)), Transfer::offset, transfer.from, dma::Reach::local_copy);
    transfer.await_data_of(own_node());
  }
}

/// More packets than the FIFO has slots.
void memory_fifo() {
  if (!owns_group()) {
    return;
  }
  Sender sender;
  dma::ReceptionFifo inbox;
  inbox.open(inbox_id, {2, 65535});
  const auto data = make_bytes(length);
  const auto received = make_bytes(length);
  fill(data, own_node());
  sender.post({dma::fifo_header(route_to(node_after(1)), inbox_id, 0, 0), at(data.data()), length});
  for (std::uint32_t done = 0; done < length; inbox.pop()) {
    await([&] { return inbox.has_packet(); });
    const dma::Packet& packet = inbox.front();
    RANK_CHECK(packet[hal::header::offset_low] == done &&
               done + packet[hal::header::bytes] <= length);
    hal::copy(&received[done], packet.payload.data(), packet[hal::header::bytes]);
    done += packet[hal::header::bytes];
  }
  RANK_CHECK(holds(received, node_after(-1)));
}

void direct_put() {
  if (owns_group()) {
    Sender sender;
    const Transfer transfer;
    meet(sender);
    sender.put(route_to(node_after(1)).adaptive(), Transfer::offset, transfer.from);
    transfer.await_data_of(node_after(-1));
  }
}

void remote_get() {
  if (!owns_group()) {
    return;
  }
  Sender sender{dma::priority_lane(7)};
  const Transfer transfer;
  expose(source, transfer.from, length);
  dma::open_injection_ring(server_id, dma::ordinary_lane(7), {2});
  meet(sender);
  const auto* const reply = new (hal::allocate(sizeof(dma::Descriptor)))
      dma::Descriptor{dma::put_header(route_to(own_node()), {window, key, Transfer::offset}),
                      {window, key, 0},
                      length};
  sender.post({dma::get_header(route_to(node_after(1)), server_id), at(reply), sizeof *reply});
  transfer.await_data_of(node_after(1));
  await_zero(source);
}

/// From node 0 along the whole of the X axis.
void deposit() {
  if (!owns_group()) {
    return;
  }
  Sender sender;
  const Transfer transfer;
  meet(sender);
  const int last = static_cast<int>(shape().size[0]) - 1;
  if (own_node() == 0) {
    sender.put(route_to(last).hinted(torus::Direction::plus_x).depositing(), Transfer::offset,
               transfer.from);
  }
  if (own_node() <= last && (own_node() != 0 || last == 0)) {
    transfer.await_data_of(0);
  }
}

void refused_put() {
  if (!owns_group()) {
    return;
  }
  constexpr auto fault = hal::register_at(hal::block::node, 0, hal::node_register::fault);
  hal::write(hal::register_at(hal::block::node, 0, hal::node_register::fault_mask), 1);
  Sender sender;
  const Transfer transfer;
  meet(sender);
  sender.put(route_to(node_after(1)), length, transfer.from.first(2 * Transfer::offset + 1));
  while (hal::read(fault) == 0) {
    hal::polled_in_vain({"a DMA test"});
  }
  RANK_CHECK(hal::fault::cause.unpack(hal::read(fault)) == hal::cause::put_bounds);
  RANK_CHECK(transfer.is_untouched() && sink.value() == length);
}

}  // namespace toroid::test::conformance
