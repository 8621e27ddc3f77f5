// MPI's point-to-point calls.
#include <algorithm>
#include <array>

#include "support/mpi_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

/// Either side of each limit: free of credit, one packet, and eager.
constexpr std::array<std::size_t, 12> lengths{0,   1,   32,   33,   228,  229,
                                              240, 241, 3000, 8192, 8193, 20001};
constexpr std::size_t longest = lengths.back();

int count_of(std::span<std::uint8_t> bytes) { return static_cast<int>(bytes.size()); }

MPI_Request isend(std::span<std::uint8_t> bytes, int to, int tag) {
  MPI_Request request{};
  MPI_Isend(bytes.data(), count_of(bytes), MPI_BYTE, to, tag, world, &request);
  return request;
}

MPI_Request irecv(std::span<std::uint8_t> bytes, int from, int tag) {
  MPI_Request request{};
  MPI_Irecv(bytes.data(), count_of(bytes), MPI_BYTE, from, tag, world, &request);
  return request;
}

void wait_all(std::span<MPI_Request> requests) {
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

/// Receives into a roomy buffer, and checks the data, the count and the byte after.
MPI_Status expect(std::span<std::uint8_t> room, int from, int tag, std::size_t length, int seed) {
  MPI_Status status;
  room[length] = 0;
  MPI_Recv(room.data(), count_of(room), MPI_BYTE, from, tag, world, &status);
  int count = -1;
  MPI_Get_count(&status, MPI_BYTE, &count);
  RANK_CHECK(count == static_cast<int>(length) && holds(room.first(length), seed) &&
             room[length] == 0);
  return status;
}

void all_pairs() {
  const auto ranks = static_cast<std::size_t>(all_ranks());
  const auto room = make_bytes(longest + 1);
  const auto requests = make_array<MPI_Request>(ranks);
  for (const std::size_t length : {8U, 1000U, 9000U}) {
    const auto data = filled(length, own_rank());
    for (std::size_t to = 0; to < ranks; ++to) {
      requests[to] = isend(data, static_cast<int>(to), 0);
    }
    for (int from = 0; from < all_ranks(); ++from) {
      expect(room, from, 0, length, from);
    }
    wait_all(requests);
  }
}

/// Each length is received before it arrives, while it arrives and after.
void every_length() {
  const auto room = make_bytes(longest + 1);
  const auto data = make_bytes(longest + 1);
  for (const std::size_t length : lengths) {
    for (const std::uint64_t delay : {0U, 100U, 3000U}) {
      const auto message = data.subspan(1, length);
      fill(message, static_cast<int>(delay));
      barrier();
      if (own_rank() == 0) {
        MPI_Send(message.data(), count_of(message), MPI_BYTE, all_ranks() - 1, 5, world);
      } else if (own_rank() == all_ranks() - 1) {
        for (const std::uint64_t end = hal::cycles() + delay * hal::cycles_per_tick;
             hal::cycles() < end;) {
          int flag = 1;
          MPI_Iprobe(0, 6, world, &flag, MPI_STATUS_IGNORE);
          RANK_CHECK(flag == 0);
        }
        expect(room, 0, 5, length, static_cast<int>(delay));
      }
    }
  }
}

/// Every rank sends all the protocols in turn to three others, on one tag.
void order_across_protocols() {
  constexpr int messages = 24;
  const auto length_of = [](int from, int index) {
    return lengths[static_cast<std::size_t>(from + 5 * index) % lengths.size()];
  };
  const std::array steps{1, all_ranks() / 2 + 1, all_ranks() - 2};
  const auto requests = make_array<MPI_Request>(messages * steps.size());
  std::size_t started = 0;
  for (int index = 0; index < messages; ++index) {
    const auto data = filled(length_of(own_rank(), index), index);
    for (const int step : steps) {
      requests[started++] = isend(data, (own_rank() + step) % all_ranks(), 0);
    }
  }
  const auto room = make_bytes(longest + 1);
  const auto next = make_array<int>(static_cast<std::size_t>(all_ranks()));
  for (std::size_t count = 0; count < started; ++count) {
    MPI_Status status;
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, world, &status);
    const int index = next[static_cast<std::size_t>(status.MPI_SOURCE)]++;
    expect(room, status.MPI_SOURCE, 0, length_of(status.MPI_SOURCE, index), index);
  }
  wait_all(requests);
}

/// The receiver asks for the last message first.
void flood() {
  constexpr int messages = 12;
  constexpr std::size_t length = 4000;
  if (own_rank() != 0) {
    std::array<MPI_Request, messages> requests{};
    for (int tag = 0; tag < messages; ++tag) {
      requests[static_cast<std::size_t>(tag)] = isend(filled(length, own_rank() + tag), 0, tag);
    }
    wait_all(requests);
    return;
  }
  compute_for_ticks(20000);
  const auto room = make_bytes(length + 1);
  for (int tag = messages - 1; tag >= 0; --tag) {
    for (int from = all_ranks() - 1; from > 0; --from) {
      expect(room, from, tag, length, from + tag);
    }
  }
}

void ten_thousand_sends() {
  constexpr int messages = 10000;
  const auto values = make_array<int>(messages);
  const auto requests = make_array<MPI_Request>(messages);
  for (int index = 0; index < messages; ++index) {
    values[static_cast<std::size_t>(index)] = index;
    MPI_Isend(&values[static_cast<std::size_t>(index)], 1, MPI_INT, 1 - own_rank(), 0, world,
              &requests[static_cast<std::size_t>(index)]);
  }
  for (int index = 0; index < messages; ++index) {
    int value = -1;
    MPI_Recv(&value, 1, MPI_INT, 1 - own_rank(), 0, world, MPI_STATUS_IGNORE);
    RANK_CHECK(value == index);
  }
  wait_all(requests);
}

void wildcards() {
  const auto room = make_bytes(64);
  if (own_rank() == 1) {
    for (const int tag : {7, 8, 7, INT32_MAX}) {
      MPI_Send(filled(4, tag).data(), 4, MPI_BYTE, 0, tag, world);
    }
  } else if (own_rank() == 0) {
    // The same source and tag in another communicator match nothing here.
    MPI_Send(filled(4, 1).data(), 4, MPI_BYTE, 0, 8, MPI_COMM_SELF);
    RANK_CHECK(expect(room, MPI_ANY_SOURCE, 8, 4, 8).MPI_SOURCE == 1);
    RANK_CHECK(expect(room, 1, MPI_ANY_TAG, 4, 7).MPI_TAG == 7);
    RANK_CHECK(expect(room, MPI_ANY_SOURCE, MPI_ANY_TAG, 4, 7).MPI_TAG == 7);
    const MPI_Status last = expect(room, MPI_ANY_SOURCE, MPI_ANY_TAG, 4, INT32_MAX);
    int count = 0;
    MPI_Get_count(&last, MPI_DOUBLE, &count);
    RANK_CHECK(last.MPI_TAG == INT32_MAX && count == MPI_UNDEFINED);
    MPI_Recv(room.data(), 4, MPI_BYTE, 0, 8, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    RANK_CHECK(holds(room.first(4), 1));
  }
  MPI_Status status;
  MPI_Sendrecv(room.data(), 4, MPI_BYTE, MPI_PROC_NULL, 0, room.data(), 4, MPI_BYTE, MPI_PROC_NULL,
               0, world, &status);
  RANK_CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
}

/// Each rank talks to itself, so it knows exactly what can have finished.
void completion_forms() {
  const auto room = make_bytes(4);
  const auto send_tag = [&](int tag) {
    MPI_Send(room.data(), 0, MPI_BYTE, own_rank(), tag, world);
  };
  std::array<MPI_Request, 5> requests{};
  for (std::size_t tag = 1; tag < requests.size(); ++tag) {
    requests[tag] = irecv(room, own_rank(), static_cast<int>(tag));
  }
  std::array<MPI_Status, 5> statuses{};
  std::array<int, 5> indices{};
  int flag = 1;
  int index = 0;
  int count = 9;
  MPI_Testany(5, requests.data(), &index, &flag, statuses.data());
  MPI_Testsome(5, requests.data(), &count, indices.data(), statuses.data());
  RANK_CHECK(flag == 0 && index == MPI_UNDEFINED && count == 0);

  send_tag(3);
  MPI_Waitany(5, requests.data(), &index, statuses.data());
  RANK_CHECK(index == 3 && statuses[0].MPI_TAG == 3 && requests[3] == MPI_REQUEST_NULL);

  send_tag(4);
  send_tag(1);
  compute_for_ticks(100);
  MPI_Testall(5, requests.data(), &flag, statuses.data());
  RANK_CHECK(flag == 0 && requests[1] != MPI_REQUEST_NULL);
  MPI_Waitsome(5, requests.data(), &count, indices.data(), statuses.data());
  RANK_CHECK(count == 2 && indices[0] == 1 && indices[1] == 4 && statuses[1].MPI_TAG == 4);

  send_tag(2);
  for (flag = 0; flag == 0;) {
    MPI_Testall(5, requests.data(), &flag, statuses.data());
  }
  RANK_CHECK(statuses[2].MPI_TAG == 2 && statuses[0].MPI_TAG == MPI_ANY_TAG);
  MPI_Waitany(5, requests.data(), &index, MPI_STATUS_IGNORE);
  MPI_Waitsome(5, requests.data(), &count, indices.data(), MPI_STATUSES_IGNORE);
  RANK_CHECK(index == MPI_UNDEFINED && count == MPI_UNDEFINED);
}

void synchronous_send() {
  MPI_Request request{};
  int flag = 0;
  MPI_Issend(nullptr, 0, MPI_BYTE, own_rank(), 0, world, &request);
  for (int poll = 0; poll < 200; ++poll) {
    MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
    RANK_CHECK(flag == 0);
  }
  MPI_Recv(nullptr, 0, MPI_BYTE, own_rank(), 0, world, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void freed_request() {
  MPI_Request request = isend(filled(longest, 3), (own_rank() + 1) % all_ranks(), 0);
  MPI_Request_free(&request);
  RANK_CHECK(request == MPI_REQUEST_NULL);
  expect(make_bytes(longest + 1), MPI_ANY_SOURCE, 0, longest, 3);
}

void link_bandwidth() {
  const auto data = make_bytes(1 << 20);
  barrier();
  const double start = MPI_Wtime();
  for (const int sender : {0, 1}) {
    MPI_Request request =
        own_rank() == sender ? isend(data, 1 - sender, 0) : irecv(data, sender, 0);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  const double rate = 2 * static_cast<double>(data.size()) / (MPI_Wtime() - start);
  RANK_CHECK(own_rank() != 0 || (rate >= 370e6 && rate <= 375e6));
}

/// Handles far down their table are found another way.
void many_datatypes() {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  for (int bytes = 1; bytes <= 150; ++bytes) {
    MPI_Type_contiguous(bytes, MPI_BYTE, &type);
    MPI_Type_commit(&type);
  }
  const auto out = make_bytes(150);
  const auto in = make_bytes(151);
  fill(out, 1);
  MPI_Sendrecv(out.data(), 1, type, own_rank(), 0, in.data(), 1, type, own_rank(), 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  RANK_CHECK(holds(in.first(150), 1) && in[150] == 0);
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"all_pairs", all_pairs},
                    {"every_length", every_length},
                    {"order_across_protocols", order_across_protocols},
                    {"flood", flood},
                    {"ten_thousand_sends", ten_thousand_sends},
                    {"wildcards", wildcards},
                    {"completion_forms", completion_forms},
                    {"synchronous_send", synchronous_send},
                    {"freed_request", freed_request},
                    {"many_datatypes", many_datatypes},
                    {"link_bandwidth", link_bandwidth}});
}
