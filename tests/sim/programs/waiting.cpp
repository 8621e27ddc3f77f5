// Programs that hang, and programs that only look as if they had.
#include <unistd.h>

#include <cstdlib>

#include "support/mpi_on_rank.hpp"

using namespace toroid::test;

namespace {

void lost_message() {
  if (own_rank() == 3) {
    MPI_Recv(nullptr, 0, MPI_INT, 5, 77, world, MPI_STATUS_IGNORE);
  }
  barrier();
}

void head_to_head() {
  MPI_Send(make_bytes(99999).data(), 99999, MPI_BYTE, 1 - own_rank(), 4, world);
}

void early_exit() {
  if (own_rank() == 1) {
    std::exit(3);  // NOLINT(concurrency-mt-unsafe)
  }
}

/// Rank 0 polls for a reply while `keep_polling()`, and only then sends what rank 1 is waiting for.
template <typename Condition>
void poll_then_send(Condition keep_polling) {
  if (own_rank() == 1) {
    MPI_Recv(nullptr, 0, MPI_INT, 0, 1, world, MPI_STATUS_IGNORE);
    MPI_Send(nullptr, 0, MPI_INT, 0, 2, world);
    return;
  }
  MPI_Request reply{};
  MPI_Irecv(nullptr, 0, MPI_INT, 1, 2, world, &reply);
  for (int done = 0, polls = 0; keep_polling(polls); ++polls) {
    MPI_Test(&reply, &done, MPI_STATUS_IGNORE);
  }
  MPI_Send(nullptr, 0, MPI_INT, 1, 1, world);
  MPI_Wait(&reply, MPI_STATUS_IGNORE);
}

bool compute(int polls) {
  Sequence sequence{polls};
  std::uint32_t sum = 1;
  for (int step = 0; step < 40; ++step) {
    sum += sequence.below(10);
  }
  return sum != 0 && polls < 400000;
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(
      argc, argv,
      {{"lost_message", lost_message},
       {"head_to_head", head_to_head},
       {"early_exit", early_exit},
       {"spin", [] { poll_then_send([](int) { return true; }); }},
       {"doze", [] { poll_then_send([](int) { return usleep(100) == 0; }); }},
       {"count", [] { poll_then_send([](int polls) { return polls < 100000; }); }},
       {"count_and_doze",
        [] { poll_then_send([](int polls) { return usleep(100) == 0 && polls < 100000; }); }},
       {"watch_clock", [] { poll_then_send([](int) { return MPI_Wtime() < 0.2; }); }},
       {"compute", [] { poll_then_send(compute); }}});
}
