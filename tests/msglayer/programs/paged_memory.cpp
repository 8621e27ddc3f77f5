// Memory that the program gives back, and stores that no barrier has published.
#include <sys/mman.h>

#include <cstdlib>
#include <vector>

#include "dma/counter.hpp"
#include "dma/injection_fifo.hpp"
#include "support/on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

/// Often enough that the buffer is registered for good.
void exchange_often(void* memory, int bytes) {
  const std::span buffer{static_cast<std::uint8_t*>(memory), static_cast<std::size_t>(bytes)};
  for (int round = 0; round < 6; ++round) {
    if (own_rank() == 0) {
      fill(buffer, round);
      MPI_Send(memory, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    } else {
      MPI_Recv(memory, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      RANK_CHECK(holds(buffer, round));
    }
  }
}

/// The allocator hands the same address out again. A cache that still trusted it would have the DMA
/// engine use memory that is no longer registered.
void reuse_addresses() {
  for (const int bytes : {8000, 50000}) {
    const auto size = static_cast<std::size_t>(bytes);
    for (int life = 0; life < 3; ++life) {
      void* const block = std::malloc(size);
      exchange_often(block, bytes);
      std::free(block);
      exchange_often(std::vector<char>(size).data(), bytes);
      void* const pages =
          mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      exchange_often(pages, bytes);
      munmap(pages, size);
    }
  }
}

/// Copies within the node by a descriptor of its own.
void copy_by_dma(const void* from, bool with_barrier) {
  constexpr dma::CounterId counter = dma::counter(3, 0);
  constexpr dma::InjectionFifoId id = dma::injection_fifo(3, 0);
  const auto place = [](const void* memory) {
    return dma::Location{counter, 0, static_cast<std::uint64_t>(hal::bus_address(memory))};
  };
  const auto copy = make_bytes(64);
  dma::InjectionFifo fifo;
  fifo.open(id, dma::ordinary_lane(0), {2});
  dma::Counter::injection(counter).open_wide();
  dma::Counter::reception(counter).open_wide();
  fifo.push({dma::put_header({}, place(copy.data())), place(from), 64, dma::Reach::local_copy});
  if (with_barrier) {
    fifo.ring_doorbell();
  } else {
    hal::write(hal::register_at(hal::block::injection_fifo, static_cast<unsigned>(id),
                                hal::fifo_register::tail),
               fifo.mark());
  }
  compute_for_ticks(100);
  RANK_CHECK(holds(copy, 1));
}

template <bool WithBarrier>
void copy_own_memory() {
  const auto source = make_bytes(64);
  fill(source, 1);
  copy_by_dma(source.data(), WithBarrier);
}

void copy_unregistered() {
  std::vector<std::uint8_t> source(64);
  fill(source, 1);
  copy_by_dma(source.data(), true);
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"reuse_addresses", reuse_addresses},
                    {"with_barrier", copy_own_memory<true>},
                    {"without_barrier", copy_own_memory<false>},
                    {"unregistered", copy_unregistered}});
}
