// The only file that sees the host's MPI. It is a library by itself, and is loaded with its symbols
// kept local, as each rank's program is, so neither MPI can bind to the other.
#include <mpi.h>
#include <sys/prctl.h>

#include <chrono>
#include <stdexcept>
#include <thread>
#include <utility>

#include "team/transport.hpp"

namespace toroid::sim {
namespace {

/// MPI's own waits spin for ever, which would starve a partition that shares the core.
template <typename Poll>
void wait_for(Poll poll) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  int done = 0;
  for (poll(&done); done == 0; poll(&done)) {
    if (std::chrono::steady_clock::now() - start > 30us) {
      std::this_thread::sleep_for(10us);
    }
  }
}

class MpiTransport final : public Transport {
 public:
  using Transport::Transport;
  ~MpiTransport() override { MPI_Finalize(); }

  void exchange(std::span<const Parcel> outgoing, std::span<Parcel> incoming) override {
    for (unsigned step = 1; step < members(); ++step) {
      const unsigned to = (index() + step) % members();
      if (!std::in_range<int>(outgoing[to].size())) {
        throw std::length_error("a partition has more to send than one MPI message can hold");
      }
      MPI_Isend(outgoing[to].data(), static_cast<int>(outgoing[to].size()), MPI_BYTE,
                static_cast<int>(to), 0, MPI_COMM_WORLD, &sends_[step - 1]);
    }
    for (unsigned step = 1; step < members(); ++step) {
      const unsigned from = (index() + members() - step) % members();
      receive(static_cast<int>(from), incoming[from]);
    }
    for (MPI_Request& send : sends_) {
      wait_for([&](int* done) { MPI_Test(&send, done, MPI_STATUS_IGNORE); });
    }
  }

 private:
  static void receive(int from, Parcel& parcel) {
    MPI_Status status;
    wait_for([&](int* found) { MPI_Iprobe(from, 0, MPI_COMM_WORLD, found, &status); });
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    parcel.resize(static_cast<std::size_t>(bytes));
    MPI_Recv(parcel.data(), bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  std::vector<MPI_Request> sends_ = std::vector<MPI_Request>(members() - 1);
};

}  // namespace
}  // namespace toroid::sim

toroid::sim::Transport* toroid_join_hosts() {
  int index = 0;
  int members = 0;
  // Or a short sleep would be a long one, and send the others to sleep in their turn.
  prctl(PR_SET_TIMERSLACK, 1000UL);
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &index);
  MPI_Comm_size(MPI_COMM_WORLD, &members);
  return new toroid::sim::MpiTransport{static_cast<unsigned>(index),
                                       static_cast<unsigned>(members)};
}
