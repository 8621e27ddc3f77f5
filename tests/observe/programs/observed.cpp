// Programs whose traffic and timing are known, for observers to be checked against.
#include "support/dcmf_on_rank.hpp"
#include "support/mpi_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

constexpr std::array sizes{1, 200, 225, 5001, 8193, 30001};

/// Each size once to the next rank.
void mpi_sizes() {
  char* const buffer = make_values<char>(2 * sizes.back());
  for (const int bytes : sizes) {
    MPI_Sendrecv(buffer, bytes, MPI_CHAR, next_rank(), 0, buffer + bytes, bytes, MPI_CHAR,
                 previous_rank(), 0, world, MPI_STATUS_IGNORE);
  }
}

/// The same, and then a put of 777 bytes and a get of 1,234.
void dcmf_sizes() {
  Discarder discarder;
  Inbox inbox{discarder};
  const auto memory = make_bytes(sizes.back());
  DCMF_Memregion_t own{};
  std::size_t covered = 0;
  DCMF_Memregion_create(&own, &covered, memory.size(), memory.data(), 0);
  DCMF_Put_Configuration_t put_configuration{};
  DCMF_Get_Configuration_t get_configuration{};
  DCMF_Protocol_t* const putting = new_protocol();
  DCMF_Protocol_t* const getting = new_protocol();
  DCMF_Put_register(putting, &put_configuration);
  DCMF_Get_register(getting, &get_configuration);
  DCMF_Memregion_t next{};
  MPI_Sendrecv(&own, sizeof own, MPI_BYTE, previous_rank(), 0, &next, sizeof next, MPI_BYTE,
               next_rank(), 0, world, MPI_STATUS_IGNORE);

  unsigned done = 0;
  constexpr auto order = DCMF_SEQUENTIAL_CONSISTENCY;
  for (const int bytes : sizes) {
    DCMF_Send(inbox.protocol, new_request(), counting(done), order, rank_after(1),
              static_cast<std::size_t>(bytes), chars(memory), nullptr, 0);
  }
  DCMF_Put(putting, new_request(), counting(done), order, rank_after(1), 777, &own, &next, 0, 0,
           no_callback);
  DCMF_Get(getting, new_request(), counting(done), order, rank_after(1), 1234, &next, &own, 0,
           2000);
  advance_until(done, sizes.size() + 2);
  advance_until(inbox.finished, sizes.size());
  barrier();
}

/// Rank 0 sends rank 1 seven messages that it has not asked for, and then five that it has.
void queues() {
  std::array<MPI_Request, 5> requests{};
  if (own_rank() == 0) {
    for (int tag = 0; tag < 7; ++tag) {
      MPI_Send(nullptr, 0, MPI_INT, 1, tag, world);
    }
    compute_for_ticks(4000);
    for (int tag = 0; tag < 5; ++tag) {
      MPI_Send(nullptr, 0, MPI_INT, 1, tag, world);
    }
    return;
  }
  MPI_Probe(0, 6, world, MPI_STATUS_IGNORE);
  for (int tag = 0; tag < 7; ++tag) {
    MPI_Recv(nullptr, 0, MPI_INT, 0, tag, world, MPI_STATUS_IGNORE);
  }
  for (MPI_Request& request : requests) {
    MPI_Irecv(nullptr, 0, MPI_INT, 0, MPI_ANY_TAG, world, &request);
  }
  MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
}

/// Rank 1 streams to rank 2, which computes for a while after each message.
template <int Bytes, int Ticks>
void stream() {
  char* const buffer = make_values<char>(Bytes);
  for (int sent = 0; sent < 400'000; sent += Bytes) {
    if (own_rank() == 1) {
      MPI_Send(buffer, Bytes, MPI_CHAR, 2, 0, world);
    } else if (own_rank() == 2) {
      MPI_Recv(buffer, Bytes, MPI_CHAR, 1, 0, world, MPI_STATUS_IGNORE);
      compute_for_ticks(Ticks);
    }
  }
}

/// The same in DCMF, where the sender polls and nothing holds it back but the receiver's FIFO.
template <int Ticks>
void dcmf_stream() {
  struct Dawdler {
    void arrived(const DCQuad& /*info*/, std::size_t /*peer*/,
                 std::span<const std::uint8_t> /*data*/) {
      compute_for_ticks(Ticks);
    }
  } dawdler;
  constexpr unsigned messages = 200;
  Inbox inbox{dawdler};
  const auto data = make_bytes(2000);
  barrier();
  unsigned done = 0;
  for (unsigned sent = 0; own_rank() == 1 && sent < messages; ++sent) {
    DCMF_Send(inbox.protocol, new_request(), counting(done), DCMF_MATCH_CONSISTENCY, 2, data.size(),
              chars(data), nullptr, 0);
  }
  advance_until(done, own_rank() == 1 ? messages : 0);
  advance_until(inbox.finished, own_rank() == 2 ? messages : 0);
}

void ping_pong() {
  for (int round = 0; round < 100 && own_rank() % (all_ranks() / 2) == 0; ++round) {
    const int peer = all_ranks() / 2 - own_rank();
    own_rank() == round % 2 * all_ranks() / 2
        ? MPI_Send(nullptr, 0, MPI_INT, peer, 0, world)
        : MPI_Recv(nullptr, 0, MPI_INT, peer, 0, world, MPI_STATUS_IGNORE);
  }
}

void one_computes() {
  compute_for_ticks(own_rank() == 3 ? 20'000 : 0);
  barrier();
}

void deadlock() {
  MPI_Send(nullptr, 0, MPI_INT, next_rank(), 0, world);
  MPI_Recv(nullptr, 0, MPI_INT, previous_rank(), 1, world, MPI_STATUS_IGNORE);
}

void for_ever() {
  mpi_sizes();
  hal::log("ready\n");
  compute_until(UINT64_MAX);
}

}  // namespace

int main(int argc, char** argv) {
  // Arguments after the first are only for a test to find in the files.
  return run_cases(argc > 2 ? 2 : argc, argv,
                   {{"nothing", [] {}},
                    {"mpi_sizes", mpi_sizes},
                    {"dcmf_sizes", dcmf_sizes},
                    {"queues", queues},
                    {"eager", stream<4000, 0>},
                    {"eager_slowly", stream<4000, 1500>},
                    {"rendezvous", stream<40'000, 0>},
                    {"rendezvous_slowly", stream<40'000, 15'000>},
                    {"dcmf", dcmf_stream<0>},
                    {"dcmf_slowly", dcmf_stream<700>},
                    {"ping_pong", ping_pong},
                    {"one_computes", one_computes},
                    {"deadlock", deadlock},
                    {"for_ever", for_ever}});
}
