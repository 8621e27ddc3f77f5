// Calls that must end the job with a clear error.
#include <array>

#include "support/on_rank.hpp"

using namespace toroid::test;

namespace {

constexpr MPI_Comm world = MPI_COMM_WORLD;

template <int Bytes>
void truncate() {
  const auto buffer = make_bytes(Bytes);
  if (own_rank() == 0) {
    MPI_Send(buffer.data(), Bytes, MPI_BYTE, 1, 0, world);
  } else {
    MPI_Recv(buffer.data(), Bytes - 1, MPI_BYTE, 0, 0, world, MPI_STATUS_IGNORE);
  }
}

void send_to_wild_address() {
  void* const wild = reinterpret_cast<void*>(4096);  // NOLINT(performance-no-int-to-ptr)
  const auto buffer = make_bytes(20000);
  if (own_rank() == 0) {
    MPI_Send(buffer.data(), 20000, MPI_BYTE, 1, 0, world);
  } else {
    MPI_Recv(wild, 20000, MPI_BYTE, 0, 0, world, MPI_STATUS_IGNORE);
  }
}

double* doubles() { return make_array<double>(8).data(); }

}  // namespace

int main(int argc, char** argv) {
  return run_cases(
      argc, argv,
      {{"dest", [] { MPI_Send(doubles(), 1, MPI_DOUBLE, 2, 0, world); }},
       {"tag", [] { MPI_Send(doubles(), 1, MPI_DOUBLE, 0, MPI_ANY_TAG, world); }},
       {"count", [] { MPI_Send(doubles(), -1, MPI_DOUBLE, 0, 0, world); }},
       {"huge", [] { MPI_Send(doubles(), 1 << 28, MPI_DOUBLE, 0, 0, world); }},
       {"buffer", [] { MPI_Send(nullptr, 1, MPI_DOUBLE, 0, 0, world); }},
       {"datatype", [] { MPI_Send(doubles(), 1, MPI_SUM, 0, 0, world); }},
       {"comm", [] { MPI_Barrier(MPI_COMM_NULL); }},
       {"root", [] { MPI_Bcast(doubles(), 1, MPI_DOUBLE, -1, world); }},
       {"op", [] { MPI_Allreduce(doubles(), doubles(), 1, MPI_DOUBLE, MPI_BXOR, world); }},
       {"mismatch", [] { MPI_Bcast(doubles(), 2 - own_rank(), MPI_DOUBLE, 0, world); }},
       {"finalized", [] { MPI_Finalize(); }},
       {"abort", [] { own_rank() == 1 ? MPI_Abort(world, 42) : MPI_Barrier(world); }},
       {"truncate_short", truncate<8>},
       {"truncate_eager", truncate<2000>},
       {"truncate_rendezvous", truncate<20000>},
       {"wild", send_to_wild_address}});
}
