// DCMF's collectives, over the job and over geometries, beside MPI.
#include <dcmf_collectives.h>
#include <dcmf_globalcollectives.h>

#include <algorithm>
#include <array>

#include "support/dcmf_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

constexpr DCMF_Consistency match = DCMF_MATCH_CONSISTENCY;

template <typename Configuration>
DCMF_Protocol_t* registered(DCMF_Result (*enrol)(DCMF_Protocol_t*, Configuration*),
                            unsigned which) {
  Configuration configuration{};
  configuration.protocol = static_cast<decltype(configuration.protocol)>(which);
  DCMF_Protocol_t* const protocol = new_protocol();
  RANK_CHECK(enrol(protocol, &configuration) == DCMF_SUCCESS);
  return protocol;
}

template <typename Value>
char* bytes_of(Value& value) {
  return reinterpret_cast<char*>(&value);
}

/// All are posted at once, and must finish in order.
void global() {
  for (const unsigned which : {0U, 1U}) {
    struct Order {
      unsigned finished = 0;
      unsigned barriers = 0;
    } order;
    int sum = own_rank();
    int product = own_rank() < 3 ? 2 : 1;
    double least = 5.0 - own_rank();
    const std::span data = own_rank() == 1 ? filled(700, 4) : make_bytes(700);
    DCMF_Protocol_t* const allreduce = registered(DCMF_GlobalAllreduce_register, which);
    const DCMF_Callback_t done = counting(order.finished);
    DCMF_GlobalAllreduce(allreduce, new_request(), done, match, -1, bytes_of(sum), bytes_of(sum), 1,
                         DCMF_SIGNED_INT, DCMF_SUM);
    DCMF_GlobalAllreduce(allreduce, new_request(), done, match, -1, bytes_of(product),
                         bytes_of(product), 1, DCMF_SIGNED_INT, DCMF_PROD);
    DCMF_GlobalAllreduce(allreduce, new_request(), done, match, 2, bytes_of(least), bytes_of(least),
                         1, DCMF_DOUBLE, DCMF_MIN);
    DCMF_GlobalBcast(registered(DCMF_GlobalBcast_register, which), new_request(), done, match, 1,
                     chars(data), data.size());
    DCMF_Request_t* const request = new_request();
    DCMF_GlobalBarrier(registered(DCMF_GlobalBarrier_register, which), request,
                       {[](void* state, DCMF_Error_t*) {
                          RANK_CHECK(static_cast<Order*>(state)->finished == 4);
                          ++static_cast<Order*>(state)->barriers;
                        },
                        &order});
    barrier();
    advance_until(order.barriers, 1);
    DCMF_Restart(request);
    advance_until(order.barriers, 2);
    RANK_CHECK(sum == all_ranks() * (all_ranks() - 1) / 2 && product == 8 && holds(data, 4));
    RANK_CHECK(least == 5.0 - (own_rank() == 2 ? all_ranks() - 1 : own_rank()));
  }
}

/// The ranks of this one's parity, from the highest down.
class Half {
 public:
  Half() {
    for (int rank = all_ranks() - 1; rank >= 0; --rank) {
      if (rank % 2 == own_rank() % 2) {
        self = rank == own_rank() ? size : self;
        ranks[size++] = static_cast<unsigned>(rank);
      }
    }
    DCMF_CollectiveProtocol_t* barrier =
        registered(DCMF_Barrier_register, DCMF_GI_BARRIER_PROTOCOL);
    RANK_CHECK(DCMF_Geometry_initialize(&geometry, 7, ranks.data(), size, &barrier, 1, nullptr, 0,
                                        nullptr, 0, 0) == DCMF_SUCCESS);
  }

  DCMF_Geometry_t geometry{};
  std::span<unsigned> ranks = make_array<unsigned>(static_cast<std::size_t>(all_ranks()));
  unsigned size = 0;
  unsigned self = 0;
};

void check_reductions(Half& half) {
  constexpr unsigned count = 500;
  const std::span ones = make_array<long long>(count);
  std::ranges::fill(ones, 1);
  unsigned finished = 0;
  for (unsigned which = 0; which < DCMF_NUM_ALLREDUCE_PROTOCOLS; ++which) {
    const std::span sums = make_array<long long>(count);
    DCMF_Allreduce(registered(DCMF_Allreduce_register, which), new_request(), counting(finished),
                   match, &half.geometry, bytes_of(ones[0]), bytes_of(sums[0]), count,
                   DCMF_SIGNED_LONG_LONG, DCMF_SUM);
    advance_until(finished, which + 1);
    RANK_CHECK(std::ranges::count(sums, half.size) == count);
  }
  for (unsigned which = 0; which <= DCMF_TORUS_RECTANGLE_RING_REDUCE_PROTOCOL; ++which) {
    const std::span sums = make_array<long long>(count);
    finished = 0;
    DCMF_Reduce(registered(DCMF_Reduce_register, which), new_request(), counting(finished), match,
                &half.geometry, half.ranks[1], bytes_of(ones[0]), bytes_of(sums[0]), count,
                DCMF_SIGNED_LONG_LONG, DCMF_SUM);
    advance_until(finished, 1);
    RANK_CHECK(std::ranges::count(sums, half.self == 1 ? half.size : 0) == count);
  }
}

void check_broadcasts(Half& half) {
  constexpr unsigned plain = DCMF_TORUS_RECTANGLE_BROADCAST_PROTOCOL_DPUT_SINGLETH + 1;
  for (unsigned which = 0; which < plain + 2; ++which) {
    const unsigned root = which % half.size;
    const std::span data = root == half.self ? filled(5000, 9) : make_bytes(5000);
    DCMF_Protocol_t* const protocol = which < plain
                                          ? registered(DCMF_Broadcast_register, which)
                                          : registered(DCMF_AsyncBroadcast_register, which - plain);
    unsigned finished = 0;
    (which < plain ? DCMF_Broadcast : DCMF_AsyncBroadcast)(
        protocol, new_request(), counting(finished), match, &half.geometry, half.ranks[root],
        chars(data), 5000);
    DCMF_Barrier(&half.geometry, counting(finished), match);
    advance_until(finished, 2);
    RANK_CHECK(holds(data, 9));
  }
}

void check_alltoallv(Half& half) {
  constexpr unsigned stride = 400;
  const std::span lengths = make_array<unsigned>(half.size);
  const std::span starts = make_array<unsigned>(half.size);
  const std::span outgoing = make_bytes(std::size_t{stride} * half.size);
  const std::span incoming = make_bytes(outgoing.size());
  for (unsigned member = 0; member < half.size; ++member) {
    lengths[member] = (member + half.self) * 97 % stride;
    starts[member] = member * stride;
    fill(outgoing.subspan(starts[member], lengths[member]),
         static_cast<int>(half.self * 50 + member));
  }
  unsigned finished = 0;
  DCMF_Alltoallv(registered(DCMF_Alltoallv_register, DCMF_TORUS_ALLTOALLV_PROTOCOL), new_request(),
                 counting(finished), match, &half.geometry, chars(outgoing), lengths.data(),
                 starts.data(), chars(incoming), lengths.data(), starts.data(), nullptr, nullptr);
  advance_until(finished, 1);
  for (unsigned member = 0; member < half.size; ++member) {
    RANK_CHECK(holds(incoming.subspan(starts[member], lengths[member]),
                     static_cast<int>(member * 50 + half.self)));
  }
}

void geometries() {
  Half unused;
  RANK_CHECK(DCMF_Geometry_free(&unused.geometry) == DCMF_SUCCESS);
  Half half;
  RANK_CHECK(DCMF_Geometry_analyze(&half.geometry, registered(DCMF_Allreduce_register,
                                                              DCMF_TREE_ALLREDUCE_PROTOCOL)) == 1);
  RANK_CHECK(DCMF_Geometry_analyze(&half.geometry, new_protocol()) == 0);
  check_reductions(half);
  check_broadcasts(half);
  check_alltoallv(half);
  RANK_CHECK(DCMF_Geometry_free(&half.geometry) == DCMF_SUCCESS);
}

/// The program only computes, and the handler takes the collectives through every stage.
void by_interrupt() {
  DCMF_Configure_t wanted{DCMF_THREAD_SINGLE, DCMF_INTERRUPTS_ON};
  DCMF_Messager_configure(&wanted, nullptr);
  unsigned finished = 0;
  DCMF_CriticalSection_enter(0);
  Half half;
  const std::array data{half.self == 0 ? filled(30'000, 2) : make_bytes(30'000),
                        half.self == 0 ? filled(30'000, 2) : make_bytes(30'000)};
  for (const unsigned which : {0U, 1U}) {
    DCMF_Broadcast(
        registered(DCMF_Broadcast_register, which * DCMF_TORUS_RECTANGLE_BROADCAST_PROTOCOL),
        new_request(), counting(finished), match, &half.geometry, half.ranks[0], chars(data[which]),
        30'000);
  }
  DCMF_Barrier(&half.geometry, counting(finished), match);
  DCMF_CriticalSection_exit(0);
  for (int turn = 0; turn < 100 && __atomic_load_n(&finished, __ATOMIC_ACQUIRE) < 3; ++turn) {
    compute_for_ticks(1000);
  }
  RANK_CHECK(__atomic_load_n(&finished, __ATOMIC_ACQUIRE) == 3 && holds(data[0], 2) &&
             holds(data[1], 2));
}

void root_outside() {
  Half half;
  DCMF_Broadcast(registered(DCMF_Broadcast_register, 0), new_request(), no_callback, match,
                 &half.geometry, 1 - static_cast<unsigned>(own_rank() % 2), nullptr, 0);
}

void listed_twice() {
  DCMF_Geometry_t geometry;
  const std::array<unsigned, 3> ranks{0, 1, 0};
  DCMF_Geometry_initialize(&geometry, 1, ranks.data(), 3, nullptr, 0, nullptr, 0, nullptr, 0, 0);
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"global", global},
                    {"geometries", geometries},
                    {"by_interrupt", by_interrupt},
                    {"root_outside", root_outside},
                    {"listed_twice", listed_twice}});
}
