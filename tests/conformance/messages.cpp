// Each protocol through DCMF, and then MPI. Every rank sends to the next.
#include <array>

#include "conformance/cases.hpp"
#include "support/dcmf_on_rank.hpp"

namespace toroid::test::conformance {
namespace {

int previous() { return static_cast<int>(rank_after(-1)); }
int next() { return static_cast<int>(rank_after(1)); }

struct Mpi {
  Mpi() { MPI_Init(nullptr, nullptr); }
  Mpi(const Mpi&) = delete;
  Mpi& operator=(const Mpi&) = delete;
  ~Mpi() { MPI_Finalize(); }
};

class Ring {
 public:
  Ring(DCMF_Send_Protocol kind, std::size_t bytes) : inbox_{*this, kind}, bytes_{bytes} {}

  void arrived(const DCQuad& info, std::size_t peer, std::span<const std::uint8_t> data) const {
    RANK_CHECK(peer == rank_after(-1) && info.w0 == peer);
    RANK_CHECK(data.size() == bytes_ && holds(data, previous()));
  }

  void send() {
    const DCQuad info{static_cast<unsigned>(own_rank()), 0, 0, 0};
    RANK_CHECK(DCMF_Send(inbox_.protocol, new_request(), counting(sent_), DCMF_MATCH_CONSISTENCY,
                         rank_after(1), bytes_, chars(filled(bytes_, own_rank())), &info,
                         1) == DCMF_SUCCESS);
  }

  /// Returns whether the message came in more than one packet.
  bool finish() {
    advance_until(sent_, 1);
    advance_until(inbox_.finished, 1);
    return inbox_.long_ones != 0;
  }

  /// It calls nothing, so only an interrupt can end the wait.
  void spin_until_received() const {
    while (__atomic_load_n(&inbox_.finished, __ATOMIC_ACQUIRE) == 0) {
    }
  }

 private:
  Inbox<Ring> inbox_;
  std::size_t bytes_;
  unsigned sent_ = 0;
};

bool send_round_ring(DCMF_Send_Protocol kind, std::size_t bytes) {
  DCMF_Messager_initialize();
  Ring ring{kind, bytes};
  ring.send();
  return ring.finish();
}

void set_interrupts(DCMF_Interrupts interrupts) {
  DCMF_Configure_t configuration{DCMF_THREAD_SINGLE, interrupts};
  RANK_CHECK(DCMF_Messager_configure(&configuration, &configuration) == DCMF_SUCCESS);
}

}  // namespace

void short_protocol() { RANK_CHECK(!send_round_ring(DCMF_DEFAULT_SEND_PROTOCOL, 100)); }
void eager_protocol() { RANK_CHECK(send_round_ring(DCMF_EAGER_SEND_PROTOCOL, 1001)); }
void rendezvous_protocol() { RANK_CHECK(send_round_ring(DCMF_RZV_SEND_PROTOCOL, 1001)); }

/// Each rank puts its first third into the next rank's second, and gets that rank's first.
void put_and_get() {
  constexpr std::size_t third = 333;
  const Mpi mpi;
  DCMF_Messager_initialize();
  DCMF_Protocol_t* const put = new_protocol();
  DCMF_Protocol_t* const get = new_protocol();
  DCMF_Put_Configuration_t put_configuration{DCMF_DEFAULT_PUT_PROTOCOL, DCMF_DEFAULT_NETWORK};
  DCMF_Get_Configuration_t get_configuration{DCMF_DEFAULT_GET_PROTOCOL, DCMF_DEFAULT_NETWORK};
  DCMF_Put_register(put, &put_configuration);
  DCMF_Get_register(get, &get_configuration);

  std::array<std::uint8_t, 3 * third> on_stack{};
  const std::span memory{on_stack};
  fill(memory.first(third), own_rank());
  DCMF_Memregion_t own;
  DCMF_Memregion_t other;
  std::size_t granted = 0;
  RANK_CHECK(DCMF_Memregion_create(&own, &granted, memory.size(), memory.data(), 0) ==
             DCMF_SUCCESS);
  MPI_Sendrecv(&own, sizeof own, MPI_BYTE, previous(), 0, &other, sizeof other, MPI_BYTE, next(), 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);

  unsigned done = 0;
  DCMF_Put(put, new_request(), counting(done), DCMF_SEQUENTIAL_CONSISTENCY, rank_after(1), third,
           &own, &other, 0, third, counting(done));
  DCMF_Get(get, new_request(), counting(done), DCMF_SEQUENTIAL_CONSISTENCY, rank_after(1), third,
           &other, &own, 0, 2 * third);
  advance_until(done, 3);
  barrier();
  RANK_CHECK(holds(memory.subspan(third, third), previous()) && holds(memory.last(third), next()));
  DCMF_Memregion_destroy(&own);
}

/// The DMA engine and the interrupt handler do all the work, while the core is busy.
void interrupts() {
  DCMF_Messager_initialize();
  Ring ring{DCMF_RZV_SEND_PROTOCOL, 500};
  ring.send();
  set_interrupts(DCMF_INTERRUPTS_ON);
  ring.spin_until_received();
  set_interrupts(DCMF_INTERRUPTS_OFF);
  ring.finish();
}

void mpi_ring() {
  const Mpi mpi;
  int token = 0;
  for (int lap = 0; lap < 2; ++lap) {
    const auto receive = [&] {
      MPI_Recv(&token, 1, MPI_INT, previous(), lap, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    };
    if (own_rank() != 0) {
      receive();
    }
    RANK_CHECK(token++ == lap * all_ranks() + own_rank());
    MPI_Request request;
    MPI_Isend(&token, 1, MPI_INT, next(), lap, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (own_rank() == 0) {
      receive();
    }
  }
}

void mpi_collectives() {
  const Mpi mpi;
  const auto data = own_rank() == all_ranks() - 1 ? filled(200, 1) : make_bytes(200);
  MPI_Bcast(data.data(), 200, MPI_BYTE, all_ranks() - 1, MPI_COMM_WORLD);
  RANK_CHECK(holds(data, 1));
  double sum = own_rank() + 0.5;
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  RANK_CHECK(2 * sum == all_ranks() * all_ranks());
  barrier();
}

}  // namespace toroid::test::conformance
