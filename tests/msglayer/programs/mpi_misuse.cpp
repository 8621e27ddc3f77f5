// Calls that must end the job with a clear error.
#include <array>

#include "support/mpi_on_rank.hpp"

using namespace toroid::test;

namespace {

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
MPI_Request* request() { return make_array<MPI_Request>(1).data(); }

void send_uncommitted() {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(2, MPI_DOUBLE, &type);
  MPI_Send(doubles(), 1, type, 0, 0, world);
}

void use_freed_communicator() {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(world, &copy);
  const MPI_Comm stale = copy;
  MPI_Comm_free(&copy);
  int size = 0;
  MPI_Comm_size(stale, &size);
}

MPI_Win window(bool fenced) {
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create(doubles(), 64, 8, MPI_INFO_NULL, world, &win);
  if (fenced) {
    MPI_Win_fence(0, win);
  }
  return win;
}

/// The first put makes the target known, so that the second is tried the quick way.
void put_again(int fence, MPI_Aint displacement) {
  const MPI_Win win = window(true);
  MPI_Put(doubles(), 1, MPI_DOUBLE, 0, 1 + own_rank(), 1, MPI_DOUBLE, win);
  MPI_Win_fence(fence, win);
  MPI_Put(doubles(), 1, MPI_DOUBLE, 0, displacement, 1, MPI_DOUBLE, win);
}

void put_to_unattached_memory() {
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create_dynamic(MPI_INFO_NULL, world, &win);
  MPI_Win_fence(0, win);
  MPI_Put(doubles(), 1, MPI_DOUBLE, 0, 4096, 1, MPI_DOUBLE, win);
  MPI_Win_fence(0, win);
}

void leave_message() {
  if (own_rank() == 0) {
    MPI_Send(doubles(), 1, MPI_DOUBLE, 1, 7, world);
  } else {
    MPI_Probe(0, 7, world, MPI_STATUS_IGNORE);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(
      argc, argv,
      {{"dest", [] { MPI_Send(doubles(), 1, MPI_DOUBLE, 2, 0, world); }},
       {"tag", [] { MPI_Send(doubles(), 1, MPI_DOUBLE, 0, MPI_ANY_TAG, world); }},
       {"count", [] { MPI_Send(doubles(), -1, MPI_DOUBLE, 0, 0, world); }},
       {"uncommitted", send_uncommitted},
       {"freed", use_freed_communicator},
       {"bsend", [] { MPI_Bsend(doubles(), 1, MPI_DOUBLE, 0, 0, world); }},
       {"no_epoch", [] { MPI_Put(doubles(), 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, window(false)); }},
       {"past_window",
        [] { MPI_Put(doubles(), 1, MPI_DOUBLE, 0, 8, 1, MPI_DOUBLE, window(true)); }},
       {"closed_epoch", [] { put_again(MPI_MODE_NOSUCCEED, 1); }},
       {"past_known_window", [] { put_again(0, 8); }},
       {"unattached", put_to_unattached_memory},
       {"other_call",
        [] {
          own_rank() == 0 ? MPI_Barrier(world) : MPI_Bcast(doubles(), 1, MPI_DOUBLE, 0, world);
        }},
       {"other_root", [] { MPI_Bcast(doubles(), 1, MPI_DOUBLE, own_rank(), world); }},
       {"other_op",
        [] {
          MPI_Iallreduce(doubles(), doubles(), 1, MPI_DOUBLE, MPI_MAX + own_rank(), world,
                         request());
        }},
       {"left_receive",
        [] { MPI_Irecv(doubles(), 1, MPI_DOUBLE, 0, 7, MPI_COMM_SELF, request()); }},
       {"left_request",
        [] { MPI_Isend(doubles(), 1, MPI_DOUBLE, MPI_PROC_NULL, 7, world, request()); }},
       {"left_message", leave_message},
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
