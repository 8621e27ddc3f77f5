// Send modes, and every kind of request. Ranks 0 and 1 take part.
#include <array>

#include "support/mpi_on_rank.hpp"

using namespace toroid::test;

namespace {

constexpr std::array lengths{0, 8, 2000, 20000};

void expect(int length, int tag) {
  const auto bytes = filled(length, -1);
  MPI_Status status;
  MPI_Recv(bytes.data(), length, MPI_BYTE, 0, MPI_ANY_TAG, world, &status);
  RANK_CHECK(status.MPI_TAG == tag && holds(bytes, tag));
}

void buffered_sends_need_no_receiver() {
  constexpr int room = 22008 + 4 * MPI_BSEND_OVERHEAD;
  void* const buffer = make_bytes(room).data();
  MPI_Buffer_attach(buffer, room);
  for (int round = 0; round < 3; ++round) {
    for (const int length : lengths) {
      if (own_rank() == 0) {
        const auto bytes = filled(length, length);
        MPI_Bsend(bytes.data(), length, MPI_BYTE, 1, length, world);
        fill(bytes, -1);
      }
    }
    barrier();
    for (const int length : lengths) {
      if (own_rank() == 1) {
        expect(length, length);
      }
    }
    barrier();
  }
  void* detached = nullptr;
  RANK_CHECK(result_of(MPI_Buffer_detach, &detached) == room && detached == buffer);
}

void persistent_requests() {
  MPI_Buffer_attach(make_bytes(30000).data(), 30000);
  for (const auto initialise : {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init}) {
    for (const int length : lengths) {
      const auto bytes = filled(length, -1);
      MPI_Request request =
          own_rank() == 0
              ? result_of<MPI_Request>(initialise, bytes.data(), length, MPI_BYTE, 1, 3, world)
              : result_of<MPI_Request>(MPI_Recv_init, bytes.data(), length, MPI_BYTE,
                                       MPI_ANY_SOURCE, 3, world);
      for (int round = 0; round < 3; ++round) {
        if (own_rank() == 1) {
          MPI_Start(&request);
        }
        barrier();
        if (own_rank() == 0) {
          fill(bytes, round);
          MPI_Startall(1, &request);
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        RANK_CHECK(request != MPI_REQUEST_NULL && holds(bytes, round));
      }
      RANK_CHECK(result_of<MPI_Status>(MPI_Wait, &request).MPI_TAG == MPI_ANY_TAG);
      MPI_Request_free(&request);
    }
  }
  void* detached = nullptr;
  result_of(MPI_Buffer_detach, &detached);
}

bool cancels(MPI_Request request) {
  MPI_Cancel(&request);
  const auto status = result_of<MPI_Status>(MPI_Wait, &request);
  return result_of(MPI_Test_cancelled, &status) != 0;
}

void cancel() {
  for (const int length : lengths) {
    RANK_CHECK(cancels(result_of<MPI_Request>(MPI_Irecv, filled(length, 0).data(), length, MPI_BYTE,
                                              0, 9, world)));
    if (own_rank() == 0) {
      for (const auto send : {MPI_Isend, MPI_Issend}) {
        RANK_CHECK(cancels(
            result_of<MPI_Request>(send, filled(length, 1).data(), length, MPI_BYTE, 1, 1, world)));
      }
    }
    barrier();
    // This one is received before the cancel, and must be the first that rank 1 sees.
    if (own_rank() == 0) {
      auto* const request = result_of<MPI_Request>(MPI_Isend, filled(length, 2).data(), length,
                                                   MPI_BYTE, 1, 2, world);
      barrier();
      RANK_CHECK(!cancels(request));
    } else {
      expect(length, 2);
      barrier();
    }
  }
}

void matched_probes() {
  for (const int length : lengths) {
    if (own_rank() == 0) {
      auto* first = result_of<MPI_Request>(MPI_Isend, filled(length, 1).data(), length, MPI_BYTE, 1,
                                           1, world);
      MPI_Send(filled(length, 2).data(), length, MPI_BYTE, 1, 2, world);
      MPI_Wait(&first, MPI_STATUS_IGNORE);
      continue;
    }
    MPI_Message message = MPI_MESSAGE_NULL;
    const auto status =
        result_of<MPI_Status>(MPI_Mprobe, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &message);
    RANK_CHECK(status.MPI_TAG == 1 && result_of(MPI_Get_count, &status, MPI_BYTE) == length);
    expect(length, 2);
    const auto bytes = filled(length, -1);
    MPI_Mrecv(bytes.data(), length, MPI_BYTE, &message, MPI_STATUS_IGNORE);
    RANK_CHECK(message == MPI_MESSAGE_NULL && holds(bytes, 1));
  }
  MPI_Message message = MPI_MESSAGE_NULL;
  int found = 0;
  MPI_Improbe(MPI_PROC_NULL, 0, world, &found, &message, MPI_STATUS_IGNORE);
  RANK_CHECK(found == 1 && message == MPI_MESSAGE_NO_PROC);
  auto* request = result_of<MPI_Request>(MPI_Imrecv, nullptr, 0, MPI_BYTE, &message);
  RANK_CHECK(result_of<MPI_Status>(MPI_Wait, &request).MPI_SOURCE == MPI_PROC_NULL);
}

void generalized_requests() {
  int calls = 0;
  auto* request = result_of<MPI_Request>(
      MPI_Grequest_start,
      +[](void* state, MPI_Status* status) {
        *static_cast<int*>(state) += 1;
        return MPI_Status_set_elements(status, MPI_INT, 5);
      },
      +[](void* state) { return (*static_cast<int*>(state) += 10) * 0; },
      +[](void* state, int /*complete*/) { return (*static_cast<int*>(state) += 100) * 0; },
      &calls);
  RANK_CHECK(MPI_Request_f2c(MPI_Request_c2f(request)) == request);
  int done = 1;
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  MPI_Cancel(&request);
  RANK_CHECK(done == 0 && calls == 100);
  MPI_Grequest_complete(request);
  const auto status = result_of<MPI_Status>(MPI_Wait, &request);
  RANK_CHECK(calls == 111 && result_of(MPI_Get_count, &status, MPI_INT) == 5);
}

void replace_in_a_ring() {
  for (const int length : lengths) {
    const auto bytes = filled(length, own_rank());
    MPI_Sendrecv_replace(bytes.data(), length, MPI_BYTE, next_rank(), 0, previous_rank(), 0, world,
                         MPI_STATUS_IGNORE);
    RANK_CHECK(holds(bytes, previous_rank()));
  }
}

int heard;

void hear(MPI_Comm* /*comm*/, int* code, ...) { heard = *code; }

void errors_that_return() {
  MPI_Comm comm = result_of(MPI_Comm_dup, world);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  std::array<int, 3> values{1, 2, 3};
  RANK_CHECK(MPI_Send(values.data(), 1, MPI_INT, 99, 0, comm) == MPI_ERR_RANK);
  RANK_CHECK(MPI_Bcast(values.data(), -1, MPI_INT, 0, comm) == MPI_ERR_COUNT);
  std::array<int, 3> received{};
  std::array requests{
      result_of<MPI_Request>(MPI_Irecv, &received[0], 1, MPI_INT, previous_rank(), 0, comm),
      result_of<MPI_Request>(MPI_Irecv, &received[2], 1, MPI_INT, previous_rank(), 0, comm)};
  MPI_Send(values.data(), 2, MPI_INT, next_rank(), 0, comm);
  MPI_Send(&values[2], 1, MPI_INT, next_rank(), 0, comm);
  std::array<MPI_Status, 2> statuses{};
  RANK_CHECK(MPI_Waitall(2, requests.data(), statuses.data()) == MPI_ERR_IN_STATUS);
  RANK_CHECK(statuses[0].MPI_ERROR == MPI_ERR_TRUNCATE && statuses[1].MPI_ERROR == MPI_SUCCESS);
  RANK_CHECK(received == (std::array{1, 0, 3}));

  MPI_Errhandler handler = result_of(MPI_Comm_create_errhandler, hear);
  MPI_Comm_set_errhandler(comm, handler);
  MPI_Errhandler_free(&handler);
  RANK_CHECK(MPI_Send(values.data(), 1, MPI_INT, 0, -5, comm) == MPI_ERR_TAG &&
             heard == MPI_ERR_TAG);
  const int error_class = result_of(MPI_Add_error_class);
  const int code = result_of(MPI_Add_error_code, error_class);
  MPI_Add_error_string(code, "mine");
  MPI_Comm_call_errhandler(comm, code);
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  RANK_CHECK(heard == code && result_of(MPI_Error_class, code) == error_class);
  RANK_CHECK(result_of(MPI_Error_string, code, text.data()) == 4 &&
             std::string_view{text.data()} == "mine");
  MPI_Comm_free(&comm);
}

/// Cycles for each of `count` messages that are matched in the reverse of the order they queued in.
std::uint64_t cycles_to_match(int count, bool posted_first) {
  int* const values = make_values(count);
  auto* const requests = make_values<MPI_Request>(count);
  const auto act = [&](bool first) {
    for (int turn = 0; turn < count && (own_rank() == 1) == (first == posted_first); ++turn) {
      const int tag = first ? turn : count - 1 - turn;
      if (own_rank() == 0) {
        MPI_Send(&tag, 1, MPI_INT, 1, tag, world);
      } else {
        MPI_Irecv(&values[tag], 1, MPI_INT, tag % 2 == 0 ? 0 : MPI_ANY_SOURCE, tag, world,
                  &requests[tag]);
      }
    }
  };
  act(true);
  barrier();
  const std::uint64_t start = toroid::hal::cycles();
  act(false);
  MPI_Waitall(own_rank() == 1 ? count : 0, requests, MPI_STATUSES_IGNORE);
  const std::uint64_t taken = toroid::hal::cycles() - start;
  for (int tag = 0; tag < count && own_rank() == 1; ++tag) {
    RANK_CHECK(values[tag] == tag);
  }
  barrier();
  return taken / static_cast<std::uint64_t>(count);
}

void long_queues_match_quickly() {
  for (const bool posted_first : {true, false}) {
    const std::uint64_t few = cycles_to_match(200, posted_first);
    const std::uint64_t many = cycles_to_match(20000, posted_first);
    RANK_CHECK(own_rank() == 0 || many < 2 * few);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"buffered", buffered_sends_need_no_receiver},
                    {"persistent", persistent_requests},
                    {"cancel", cancel},
                    {"matched_probes", matched_probes},
                    {"generalized", generalized_requests},
                    {"replace", replace_in_a_ring},
                    {"errors", errors_that_return},
                    {"long_queues", long_queues_match_quickly}});
}
