// MPI's collectives, each against what a rank can work out for itself.
#include <algorithm>
#include <array>
#include <bit>

#include "support/mpi_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

constexpr int junk = -77;

std::size_t index_of(int number) { return static_cast<std::size_t>(number); }

/// Short, eager and rendezvous lengths, with a different root and `in_place` each time.
template <typename Check>
void for_each_trial(Check check) {
  int trial = 0;
  for (const int length : {0, 3, 700, 700, 9000, 9000}) {
    ++trial;
    check(length, trial * 5 % all_ranks(), trial % 2 == 0);
  }
}

/// Blocks of unequal lengths, in reverse order, with a gap after each.
struct Layout {
  template <typename Length>
  explicit Layout(Length length_of)
      : counts{make_array<int>(index_of(all_ranks()))},
        starts{make_array<int>(index_of(all_ranks()))} {
    int end = 0;
    for (int rank = all_ranks() - 1; rank >= 0; --rank) {
      counts[index_of(rank)] = length_of(rank);
      starts[index_of(rank)] = end;
      end += length_of(rank) + 1;
    }
    bytes = make_bytes(index_of(end));
  }

  [[nodiscard]] std::span<std::uint8_t> block(int rank) const {
    return bytes.subspan(index_of(starts[index_of(rank)]), index_of(counts[index_of(rank)]));
  }
  [[nodiscard]] bool has(int rank, int seed) const {
    return holds(block(rank), seed) && *block(rank).end() == 0;
  }

  std::span<int> counts, starts;
  std::span<std::uint8_t> bytes;
};

std::span<std::uint8_t> block_of(std::span<std::uint8_t> all, int rank) {
  const std::size_t length = all.size() / index_of(all_ranks());
  return all.subspan(index_of(rank) * length, length);
}

template <typename Check>
void for_each_rank(Check check) {
  for (int rank = 0; rank < all_ranks(); ++rank) {
    check(rank);
  }
}

void barrier_waits() {
  for (const int late : {0, all_ranks() - 1}) {
    std::uint64_t entered = hal::cycles() + 50000;
    MPI_Bcast(&entered, 1, MPI_UINT64_T, late, world);
    if (own_rank() == late) {
      compute_until(entered);
    }
    barrier();
    RANK_CHECK(hal::cycles() >= entered);
  }
}

void broadcast() {
  for_each_trial([](int length, int root, bool /*in_place*/) {
    const auto bytes = make_bytes(index_of(length));
    if (own_rank() == root) {
      fill(bytes, root);
    }
    MPI_Bcast(bytes.data(), length, MPI_BYTE, root, world);
    RANK_CHECK(holds(bytes, root));
  });
}

void gather_and_scatter() {
  for_each_trial([](int length, int root, bool in_place) {
    const bool at_root = own_rank() == root;
    const bool skips = at_root && in_place;
    const auto all = make_bytes(index_of(length * all_ranks()));
    const auto own = skips ? block_of(all, root) : make_bytes(index_of(length));
    fill(own, own_rank());
    MPI_Gather(skips ? MPI_IN_PLACE : own.data(), skips ? junk : length, skips ? junk : MPI_BYTE,
               at_root ? all.data() : nullptr, at_root ? length : junk, at_root ? MPI_BYTE : junk,
               root, world);
    for_each_rank([&](int rank) {
      RANK_CHECK(!at_root || holds(block_of(all, rank), rank));
      fill(block_of(all, rank), at_root ? -rank : 1);
    });
    MPI_Scatter(all.data(), length, MPI_BYTE, skips ? MPI_IN_PLACE : own.data(),
                skips ? junk : length, MPI_BYTE, root, world);
    RANK_CHECK(holds(own, -own_rank()));
  });
}

void gatherv_and_scatterv() {
  for_each_trial([](int length, int root, bool in_place) {
    const bool skips = own_rank() == root && in_place;
    const Layout all{[&](int rank) { return length * (rank % 3) / 2; }};
    const auto own = skips ? all.block(root) : make_bytes(all.block(own_rank()).size());
    void* const buffer = skips ? MPI_IN_PLACE : own.data();
    const int count = static_cast<int>(own.size());
    fill(own, own_rank());
    MPI_Gatherv(buffer, count, MPI_BYTE, all.bytes.data(), all.counts.data(), all.starts.data(),
                MPI_BYTE, root, world);
    for_each_rank([&](int rank) {
      RANK_CHECK(own_rank() != root || all.has(rank, rank));
      fill(all.block(rank), own_rank() == root ? -rank : 1);
    });
    MPI_Scatterv(all.bytes.data(), all.counts.data(), all.starts.data(), MPI_BYTE, buffer, count,
                 MPI_BYTE, root, world);
    RANK_CHECK(holds(own, -own_rank()));
  });
}

void allgather() {
  for_each_trial([](int length, int /*root*/, bool in_place) {
    const auto all = make_bytes(index_of(length * all_ranks()));
    auto own = in_place ? block_of(all, own_rank()) : make_bytes(index_of(length));
    fill(own, own_rank());
    MPI_Allgather(in_place ? MPI_IN_PLACE : own.data(), in_place ? junk : length, MPI_BYTE,
                  all.data(), length, MPI_BYTE, world);
    for_each_rank([&](int rank) { RANK_CHECK(holds(block_of(all, rank), rank)); });

    const Layout uneven{[&](int rank) { return length * (rank % 3) / 2; }};
    own = in_place ? uneven.block(own_rank()) : make_bytes(uneven.block(own_rank()).size());
    fill(own, own_rank());
    MPI_Allgatherv(in_place ? MPI_IN_PLACE : own.data(), static_cast<int>(own.size()), MPI_BYTE,
                   uneven.bytes.data(), uneven.counts.data(), uneven.starts.data(), MPI_BYTE,
                   world);
    for_each_rank([&](int rank) { RANK_CHECK(uneven.has(rank, rank)); });
  });
}

void alltoall() {
  const auto seed = [](int from, int to) { return from * all_ranks() + to; };
  for_each_trial([&](int length, int /*root*/, bool in_place) {
    const auto incoming = make_bytes(index_of(length * all_ranks()));
    const auto outgoing = in_place ? incoming : make_bytes(incoming.size());
    for_each_rank([&](int rank) { fill(block_of(outgoing, rank), seed(own_rank(), rank)); });
    MPI_Alltoall(in_place ? MPI_IN_PLACE : outgoing.data(), in_place ? junk : length, MPI_BYTE,
                 incoming.data(), length, MPI_BYTE, world);
    for_each_rank(
        [&](int rank) { RANK_CHECK(holds(block_of(incoming, rank), seed(rank, own_rank()))); });

    const auto length_with = [&](int rank) { return length * ((rank + own_rank()) % 3) / 2; };
    const Layout in{length_with};
    const Layout out = in_place ? in : Layout{length_with};
    for_each_rank([&](int rank) { fill(out.block(rank), seed(own_rank(), rank)); });
    MPI_Alltoallv(in_place ? MPI_IN_PLACE : out.bytes.data(), out.counts.data(), out.starts.data(),
                  MPI_BYTE, in.bytes.data(), in.counts.data(), in.starts.data(), MPI_BYTE, world);
    for_each_rank([&](int rank) { RANK_CHECK(in.has(rank, seed(rank, own_rank()))); });
  });
}

void sums() {
  for_each_trial([](int length, int root, bool in_place) {
    const int count = (length + 3) / 4;
    const auto result = make_array<int>(index_of(count));
    const auto own = in_place ? result : make_array<int>(index_of(count));
    for (const bool everywhere : {false, true}) {
      for (int index = 0; index < count; ++index) {
        own[index_of(index)] = index - 3 * own_rank();
      }
      const bool gets_result = everywhere || own_rank() == root;
      const void* const input = in_place && gets_result ? MPI_IN_PLACE : own.data();
      if (everywhere) {
        MPI_Allreduce(input, result.data(), count, MPI_INT, MPI_SUM, world);
      } else {
        MPI_Reduce(input, gets_result ? result.data() : nullptr, count, MPI_INT, MPI_SUM, root,
                   world);
      }
      for (int index = 0; gets_result && index < count; ++index) {
        RANK_CHECK(result[index_of(index)] ==
                   all_ranks() * index - 3 * all_ranks() * (all_ranks() - 1) / 2);
      }
    }
  });
}

template <typename Value, typename Fold>
void check_operation(MPI_Datatype type, MPI_Op op, Fold fold) {
  for (int trial = 0; trial < 3; ++trial) {
    const auto value_of = [&](int rank) {
      return static_cast<Value>(static_cast<int>(Sequence{rank * 3 + trial}.below(5)) - trial);
    };
    Value expected = value_of(0);
    for (int rank = 1; rank < all_ranks(); ++rank) {
      expected = static_cast<Value>(fold(expected, value_of(rank)));
    }
    Value value = value_of(own_rank());
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, type, op, world);
    RANK_CHECK(value == expected);
  }
}

template <typename Value>
void check_type(MPI_Datatype type) {
  check_operation<Value>(type, MPI_MAX, [](Value a, Value b) { return std::max(a, b); });
  check_operation<Value>(type, MPI_MIN, [](Value a, Value b) { return std::min(a, b); });
  check_operation<Value>(type, MPI_SUM, [](Value a, Value b) { return a + b; });
  check_operation<Value>(type, MPI_PROD, [](Value a, Value b) { return a * b; });
  if constexpr (std::is_integral_v<Value>) {
    check_operation<Value>(type, MPI_LAND, [](Value a, Value b) { return a != 0 && b != 0; });
    check_operation<Value>(type, MPI_LOR, [](Value a, Value b) { return a != 0 || b != 0; });
    check_operation<Value>(type, MPI_LXOR, [](Value a, Value b) { return (a == 0) != (b == 0); });
    check_operation<Value>(type, MPI_BAND, [](Value a, Value b) { return a & b; });
    check_operation<Value>(type, MPI_BOR, [](Value a, Value b) { return a | b; });
    check_operation<Value>(type, MPI_BXOR, [](Value a, Value b) { return a ^ b; });
  }
}

void operations() {
  check_type<signed char>(MPI_SIGNED_CHAR);
  check_type<std::uint8_t>(MPI_UINT8_T);
  check_type<short>(MPI_SHORT);
  check_type<int>(MPI_INT);
  check_type<unsigned>(MPI_UNSIGNED);
  check_type<long>(MPI_LONG);
  check_type<unsigned long long>(MPI_UNSIGNED_LONG_LONG);
  check_type<float>(MPI_FLOAT);
  check_type<double>(MPI_DOUBLE);
  check_type<long double>(MPI_LONG_DOUBLE);

  struct {
    double value;
    int rank;
  } own{own_rank() % 2 == 0 ? -1.0 : 2.0, own_rank()}, highest{}, lowest{};
  MPI_Allreduce(&own, &highest, 1, MPI_DOUBLE_INT, MPI_MAXLOC, world);
  MPI_Allreduce(&own, &lowest, 1, MPI_DOUBLE_INT, MPI_MINLOC, world);
  RANK_CHECK(highest.value == 2 && highest.rank == 1 && lowest.value == -1 && lowest.rank == 0);

  std::array<double, 2> turn{0, own_rank() < 3 ? 1.0 : 0.0};
  turn[0] = 1 - turn[1];
  MPI_Allreduce(MPI_IN_PLACE, turn.data(), 1, MPI_C_DOUBLE_COMPLEX, MPI_PROD, world);
  RANK_CHECK(turn[0] == 0 && turn[1] == -1);
}

void same_bits_everywhere() {
  compute_for_ticks(Sequence{own_rank()}.below(500));
  double sum = std::array{1e16, 1.0, -1e16}[index_of(own_rank() % 3)];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, world);
  double first = sum;
  MPI_Bcast(&first, 1, MPI_DOUBLE, 0, world);
  RANK_CHECK(std::bit_cast<std::uint64_t>(first) == std::bit_cast<std::uint64_t>(sum));
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"barrier", barrier_waits},
                    {"broadcast", broadcast},
                    {"gather", gather_and_scatter},
                    {"gatherv", gatherv_and_scatterv},
                    {"allgather", allgather},
                    {"alltoall", alltoall},
                    {"sums", sums},
                    {"operations", operations},
                    {"same_bits", same_bits_everywhere}});
}
