// Collectives on long strided data, which must be packed a piece at a time.
#include "support/mpi_on_rank.hpp"

using namespace toroid::test;

namespace {

constexpr int count = 40'000;

/// Blocks of `count` ints with a gap after each int.  The ints of a block count up.
struct Blocks {
  explicit Blocks(int blocks) : values{make_values(2 * count * blocks)} {}

  void set(int block, int first) const {
    for (int index = 0; index < count; ++index) {
      values[2 * (block * count + index)] = first + index;
    }
  }

  [[nodiscard]] bool holds(int block, int first) const {
    bool same = true;
    for (int index = 0; index < count; ++index) {
      const int* const pair = &values[2 * (block * count + index)];
      same &= pair[0] == first + index && pair[1] == 0;
    }
    return same;
  }

  int* values;
};

MPI_Datatype block_type() {
  const MPI_Datatype vector = result_of(MPI_Type_vector, count, 1, 2, MPI_INT);
  return committed(
      result_of(MPI_Type_create_resized, vector, 0, MPI_Aint{2 * count * sizeof(int)}));
}

void exchanges() {
  const MPI_Datatype type = block_type();
  const Blocks out{all_ranks()};
  const Blocks in{all_ranks()};
  const auto every_block = [](auto holds) {
    for (int rank = 0; rank < all_ranks(); ++rank) {
      RANK_CHECK(holds(rank));
    }
  };
  for (int rank = 0; rank < all_ranks(); ++rank) {
    out.set(rank, 10 * own_rank() + rank);
  }
  MPI_Alltoall(out.values, 1, type, in.values, 1, type, world);
  every_block([&](int rank) { return in.holds(rank, 10 * rank + own_rank()); });
  MPI_Allgather(out.values, 1, type, in.values, 1, type, world);
  every_block([&](int rank) { return in.holds(rank, 10 * rank); });
  MPI_Scatter(out.values, 1, type, in.values, 1, type, 1, world);
  RANK_CHECK(in.holds(0, 10 + own_rank()));
  MPI_Gather(in.values, 1, type, out.values, 1, type, 0, world);
  every_block([&](int rank) { return own_rank() != 0 || out.holds(rank, 10 + rank); });
}

/// Packing it all, and then unpacking it all, would take twice as long as the packing.
void broadcast() {
  const MPI_Datatype type = block_type();
  const Blocks data{1};
  data.set(0, own_rank());
  int* const packed = make_values(count);
  int position = 0;
  double start = MPI_Wtime();
  MPI_Pack(data.values, 1, type, packed, count * sizeof(int), &position, world);
  const double packing = MPI_Wtime() - start;
  barrier();
  start = MPI_Wtime();
  MPI_Bcast(data.values, 1, type, 1, world);
  RANK_CHECK(MPI_Wtime() - start < 1.8 * packing);
  RANK_CHECK(data.holds(0, 1));
}

/// Two whole parts and a short one. Only the first rank's ints have gaps.
void reductions() {
  constexpr int length = 275'000;
  const int step = own_rank() == 0 ? 2 : 1;
  const MPI_Datatype type = step == 2 ? spaced_int() : MPI_INT;
  int* const values = make_values(step * length);
  for (int index = 0; index < length; ++index) {
    values[step * index] = index;
  }
  const auto holds_multiples_of = [&](int factor) {
    bool same = true;
    for (int index = 0; index < step * length; ++index) {
      same &= values[index] == (index % step == 0 ? index / step * factor : 0);
    }
    return same;
  };
  const int ranks = all_ranks();
  MPI_Allreduce(MPI_IN_PLACE, values, length, type, MPI_SUM, world);
  RANK_CHECK(holds_multiples_of(ranks));
  MPI_Exscan(MPI_IN_PLACE, values, length, type, MPI_SUM, world);
  RANK_CHECK(holds_multiples_of(ranks * std::max(own_rank(), 1)));
  const bool is_root = own_rank() == 0;
  MPI_Reduce(is_root ? MPI_IN_PLACE : values, is_root ? values : nullptr, length, type, MPI_SUM, 0,
             world);
  RANK_CHECK(holds_multiples_of(ranks * (is_root ? 1 + ranks * (ranks - 1) / 2 : own_rank())));
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(
      argc, argv, {{"exchanges", exchanges}, {"broadcast", broadcast}, {"reductions", reductions}});
}
