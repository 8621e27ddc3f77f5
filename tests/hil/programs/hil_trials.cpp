// Ranks that do what a bench must survive, or must refuse. Rank 0 is always on a link.
#include <array>

#include "support/dma_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

void talk() {
  if (own_rank() == 0) {
    hal::log("<a href=\"x\">&\x1b\xff\xc3\xa9 of %d\n", all_ranks());
  }
}

void wait_for_nothing() {
  if (own_rank() == 0) {
    MPI_Recv(nullptr, 0, MPI_INT, 1, 42, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

/// Rank 0 calls nothing for 1.5 s of its own clock, while the others poll.
void dawdle() {
  if (own_rank() == 0) {
    compute_until(hal::cycles() + hal::cycles_per_second * 3 / 2);
    for (int rank = 1; rank < all_ranks(); ++rank) {
      MPI_Send(nullptr, 0, MPI_INT, rank, 0, MPI_COMM_WORLD);
    }
    return;
  }
  MPI_Request request;
  MPI_Irecv(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  for (int done = 0; done == 0;) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  }
}

/// Far more writes than the host will hold, and then a transfer that needs answers from behind
/// them.
void flood() {
  Sender sender;
  const auto from = make_bytes(2000);
  const auto into = make_bytes(from.size());
  fill(from, 1);
  expose(sink, into, from.size());
  sender.put(route_to(own_rank()), 0, from);
  for (int count = 0; own_rank() == 0 && count < 600; ++count) {
    source.close();
  }
  await_zero(sink);
  RANK_CHECK(holds(into, 1));
}

void crash() {
  if (own_rank() == 0) {
    __builtin_trap();
  }
}

void fail_a_check() { RANK_CHECK(own_rank() != 0); }

void reach_past_the_registers() {
  if (own_rank() == 0) {
    hal::read(hal::RegisterAddress{0x10000});
  }
}

/// The DMA engine would let it through; the rank has not declared where it lands.
void put_to_undeclared_memory() {
  if (own_rank() == 0) {
    Sender sender;
    sink.prepare();
    sink.open(hal::BusAddress{0x1000}, 64, key, 64);
    sender.put(route_to(0), 0, make_bytes(64), dma::Reach::local_copy);
    await_zero(sink);
  }
}

void put_past_the_bound() {
  if (own_rank() == 0) {
    Sender sender;
    const auto buffer = make_bytes(200);
    expose(sink, buffer.first(100), 100);
    sender.put(route_to(0), 0, buffer);
    await_zero(sink);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"talk", talk},
                    {"wait_for_nothing", wait_for_nothing},
                    {"dawdle", dawdle},
                    {"flood", flood},
                    {"crash", crash},
                    {"fail_a_check", fail_a_check},
                    {"reach_past_the_registers", reach_past_the_registers},
                    {"put_to_undeclared_memory", put_to_undeclared_memory},
                    {"put_past_the_bound", put_past_the_bound}});
}
