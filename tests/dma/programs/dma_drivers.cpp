// The DMA drivers against the RTL. MPI has group 0 and only keeps the ranks in step; these use
// group 3.
#include <algorithm>
#include <new>

#include "support/dma_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

void put_every_alignment(int target, dma::Reach reach) {
  Sender sender;
  const auto from = make_bytes(2048);
  const auto into = make_bytes(2048);
  Sequence sequence{7};
  for (int round = 0; round < 80; ++round) {
    const std::size_t length =
        round < 6 ? std::array{0U, 1U, 16U, 17U, 240U, 241U}[static_cast<unsigned>(round)]
                  : sequence.below(1900);
    const auto data = from.subspan(sequence.below(33), length);
    const std::size_t offset = sequence.below(33);
    fill(data, round);
    std::ranges::fill(into, 0);
    expose(sink, into, length);
    barrier();
    sender.put(route_to(target).adaptive(), offset, data, reach);
    await_zero(sink);
    RANK_CHECK(is_blank(into.first(offset)) && holds(into.subspan(offset, length), round));
    RANK_CHECK(is_blank(into.subspan(offset + length)));
    barrier();
  }
}

void direct_put() { put_every_alignment((own_rank() + 5) % all_ranks(), dma::Reach::torus); }

/// Every rank names node 0, and the flag keeps the data at home.
void local_copy() { put_every_alignment(0, dma::Reach::local_copy); }

/// The receiver opens its two-slot FIFO late, and empties it slowly.
void full_reception_fifo() {
  constexpr std::uint32_t length = 20 * 240 + 7;
  Sender sender;
  const auto data = make_bytes(length);
  if (own_rank() != 0) {
    fill(data, own_rank());
    sender.post({dma::fifo_header(route_to(0), inbox_id, static_cast<std::uint32_t>(own_rank()), 0),
                 at(data.data()), length});
    await([&] { return sender.drained(); });
    return;
  }
  compute_for_ticks(2000);
  dma::ReceptionFifo inbox;
  inbox.open(inbox_id, {2, 65530});
  const auto received = make_bytes(length * static_cast<std::size_t>(all_ranks()));
  const auto next_offset = make_array<std::uint32_t>(static_cast<std::size_t>(all_ranks()));
  for (int packet = 0; packet < 21 * (all_ranks() - 1); ++packet) {
    await([&] { return inbox.has_packet(); });
    compute_for_ticks(40);
    const dma::Packet& front = inbox.front();
    const std::size_t from = front.header[2].get();
    RANK_CHECK(front.header[3].get() == next_offset[from]);
    hal::copy(&received[from * length + next_offset[from]], front.payload.data(),
              front[hal::header::bytes]);
    next_offset[from] += front[hal::header::bytes];
    inbox.pop();
  }
  for (int from = 1; from < all_ranks(); ++from) {
    RANK_CHECK(holds(received.subspan(static_cast<std::size_t>(from) * length, length), from));
  }
}

/// After the barrier, no core does anything for another: each only watches its own counter.
void all_get_from_all() {
  constexpr std::uint32_t length = 1000;
  const auto ranks = static_cast<std::size_t>(all_ranks());
  const auto own = make_bytes(length);
  const auto gathered = make_bytes(ranks * length);
  auto* const requests =
      static_cast<dma::Descriptor*>(hal::allocate(2 * ranks * sizeof(dma::Descriptor)));
  fill(own, own_rank());
  expose(source, own, (ranks - 1) * length);
  expose(sink, gathered, (ranks - 1) * length);
  dma::open_injection_ring(server_id, dma::ordinary_lane(7), {2, 65533});
  Sender sender{dma::priority_lane(7)};
  barrier();

  for (std::size_t other = 0; other < ranks; ++other) {
    if (static_cast<int>(other) == own_rank()) {
      continue;
    }
    // Requests of one descriptor and of two, so that some straddle the end of the ring.
    const std::uint32_t pieces = 1 + (other + static_cast<std::size_t>(own_rank())) % 2;
    for (std::uint32_t piece = 0; piece < pieces; ++piece) {
      const std::uint32_t offset = piece * length / 2;
      new (&requests[2 * other + piece]) dma::Descriptor{
          dma::put_header(route_to(own_rank()).adaptive(), {window, key, other * length + offset}),
          {window, key, offset},
          length / pieces};
    }
    sender.post({dma::get_header(route_to(static_cast<int>(other)), server_id),
                 at(&requests[2 * other]), pieces * 32});
  }
  await_zero(sink);
  await_zero(source);
  for (int other = 0; other < all_ranks(); ++other) {
    RANK_CHECK(other == own_rank() ||
               holds(gathered.subspan(static_cast<std::size_t>(other) * length, length), other));
  }
}

/// On 5x2x1, rank 0 sends the long way round to rank 2, and so through ranks 4 and 3.
void deposit() {
  Sender sender;
  const auto buffer = make_bytes(3000);
  expose(sink, buffer, buffer.size());
  const auto data = make_bytes(buffer.size());
  fill(data, 1);
  barrier();
  if (own_rank() == 0) {
    sender.put(route_to(2).hinted(torus::Direction::minus_x).depositing(), 0, data);
  }
  compute_for_ticks(1000);
  const bool on_the_way = own_rank() >= 2 && own_rank() <= 4;
  RANK_CHECK(on_the_way ? holds(buffer, 1) && sink.value() == 0 : is_blank(buffer));
}

/// A short message from one FIFO does not wait for a long one from another in the same lane.
void fifos_share_a_lane() {
  Sender bulk;
  Sender quick{dma::ordinary_lane(7), 1};
  const auto buffer = make_bytes(100000);
  expose(sink, buffer, buffer.size() + 1);
  barrier();
  if (own_rank() == 0) {
    bulk.put(route_to(1), 0, buffer);
    quick.put(route_to(1), 0, buffer.first(1));
    compute_for_ticks(100);
    RANK_CHECK(quick.drained() && !bulk.drained());
  } else {
    await_zero(sink);
  }
}

/// Rank 0 rings its doorbell just after `start`, and rank 1 watches.
void latency_floor() {
  Sender sender;
  dma::ReceptionFifo inbox;
  inbox.open(inbox_id, {2});
  barrier();
  std::uint64_t quickest = UINT64_MAX;
  for (int round = 0; round < 32; ++round) {
    barrier();
    std::uint64_t when = 0;
    if (own_rank() == 0) {
      compute_until(hal::cycles() + 2000 + 14 * static_cast<unsigned>(round));
      sender.post({dma::fifo_header(route_to(1), inbox_id, 0, 0), at(nullptr), 0});
      when = hal::cycles() - hal::cycles_per_tick;  // the doorbell's own tick is over
    } else {
      while (!inbox.has_packet()) {
      }
      when = hal::cycles();
      inbox.pop();
    }
    std::array<std::uint64_t, 2> both{};
    MPI_Allgather(&when, 1, MPI_UINT64_T, both.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
    quickest = std::min(quickest, both[1] - both[0]);
  }
  RANK_CHECK(quickest >= 14 * hal::cycles_per_tick && quickest < 15 * hal::cycles_per_tick);
}

void expect_fault(std::uint32_t cause) {
  constexpr auto fault = hal::register_at(hal::block::node, 0, hal::node_register::fault);
  compute_for_ticks(100);
  RANK_CHECK(hal::fault::cause.unpack(hal::read(fault)) == cause);
  hal::write(fault, 0);
}

/// Each bad descriptor is refused with its cause and moves nothing, and the FIFO goes on.
void refusals() {
  hal::write(hal::register_at(hal::block::node, 0, hal::node_register::fault_mask), 1);
  Sender sender;
  Sender requester{dma::priority_lane(7), 1};
  const auto data = make_bytes(64);
  const auto guarded = make_bytes(96);
  const torus::Route home = route_to(own_rank());
  fill(data, 1);
  expose(source, data, 0);
  expose(sink, guarded.subspan(32, 32), 32);
  const auto refuse = [&](Sender& by, const dma::Descriptor& descriptor, std::uint32_t cause) {
    by.post(descriptor);
    expect_fault(cause);
    RANK_CHECK(is_blank(guarded) && by.drained());
  };
  const torus::Header put = dma::put_header(home, {window, key, 0});
  refuse(sender, {put, at(data.data()), 33}, hal::cause::put_bounds);
  refuse(sender, {dma::put_header(home, {window, key, 0xffffffffffff}), at(data.data()), 2},
         hal::cause::put_bounds);
  refuse(sender, {dma::put_header(home, {window, key - 1, 0}), at(data.data()), 1},
         hal::cause::stale_put);
  refuse(sender, {put, {window, key, 60}, 5}, hal::cause::source_bounds);
  refuse(sender, {put, {window, key + 1, 0}, 1}, hal::cause::stale_source);
  refuse(sender, {dma::put_header(torus::Route{{9, 0, 0}}, {}), at(nullptr), 0},
         hal::cause::no_such_node);
  refuse(sender, {dma::put_header(route_to(3 - own_rank()).depositing(), {}), at(nullptr), 0},
         hal::cause::bent_deposit);
  refuse(sender, {dma::fifo_header(home, dma::ReceptionFifoId{32}, 0, 0), at(nullptr), 0},
         hal::cause::no_reception_fifo);
  refuse(sender, {dma::get_header(home, server_id), at(data.data()), 32}, hal::cause::bad_get);
  refuse(requester, {dma::get_header(home, server_id), at(data.data()), 33}, hal::cause::bad_get);
  refuse(requester, {dma::get_header(home, dma::injection_fifo(group, 1)), at(data.data()), 32},
         hal::cause::no_reply_fifo);

  sender.put(home, 0, data.first(32));
  await_zero(sink);
  expect_fault(hal::cause::none);
  RANK_CHECK(is_blank(guarded.first(32)) && holds(guarded.subspan(32, 32), 1) &&
             is_blank(guarded.last(32)));
}

void put_past_the_bound() {
  Sender sender;
  const auto buffer = make_bytes(200);
  expose(sink, buffer.first(100), 100);
  barrier();
  if (own_rank() == 0) {
    sender.put(route_to(1), 0, buffer);
  }
  compute_for_ticks(200);
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"direct_put", direct_put},
                    {"local_copy", local_copy},
                    {"full_reception_fifo", full_reception_fifo},
                    {"all_get_from_all", all_get_from_all},
                    {"deposit", deposit},
                    {"fifos_share_a_lane", fifos_share_a_lane},
                    {"latency_floor", latency_floor},
                    {"refusals", refusals},
                    {"put_past_the_bound", put_past_the_bound}});
}
