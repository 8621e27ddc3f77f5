// MPI's promises where the tree and the pipelines could break them.
#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "support/mpi_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

using Matrix = std::array<unsigned, 4>;

Matrix product(const Matrix& a, const Matrix& b) {
  return {a[0] * b[0] + a[1] * b[2], a[0] * b[1] + a[1] * b[3], a[2] * b[0] + a[3] * b[2],
          a[2] * b[1] + a[3] * b[3]};
}

Matrix matrix_of(int rank, std::size_t index) {
  return {static_cast<unsigned>(rank) + 2, static_cast<unsigned>(index) + 1, 1,
          static_cast<unsigned>(rank * rank)};
}

void multiply(void* in, void* in_out, int* count, MPI_Datatype* /*type*/) {
  for (int index = 0; index < *count; ++index) {
    Matrix& right = static_cast<Matrix*>(in_out)[index];
    right = product(static_cast<Matrix*>(in)[index], right);
  }
}

void matrices_keep_rank_order() {
  MPI_Op op = MPI_OP_NULL;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op_create(multiply, 0, &op);
  MPI_Type_contiguous(4, MPI_UNSIGNED, &type);
  MPI_Type_commit(&type);
  for (const std::size_t count : {1U, 300U}) {
    const std::span own = make_array<Matrix>(count);
    const std::span expected = make_array<Matrix>(count);
    for (std::size_t index = 0; index < count; ++index) {
      own[index] = matrix_of(own_rank(), index);
      expected[index] = matrix_of(0, index);
      for (int rank = 1; rank < all_ranks(); ++rank) {
        expected[index] = product(expected[index], matrix_of(rank, index));
      }
    }
    for (int root = 0; root <= all_ranks(); ++root) {
      const std::span result = make_array<Matrix>(count);
      if (root == all_ranks()) {
        MPI_Allreduce(own.data(), result.data(), static_cast<int>(count), type, op, world);
      } else {
        MPI_Reduce(own.data(), result.data(), static_cast<int>(count), type, op, root, world);
      }
      RANK_CHECK((root != own_rank() && root != all_ranks()) ||
                 std::ranges::equal(result, expected));
    }
  }
}

/// The operands come late in a different order each time.
void ranks_agree_on_a_sum() {
  constexpr std::size_t count = 900;
  const std::span sums = make_array<double>(count);
  const std::span first = make_array<double>(count);
  for (int round = 0; round < 3; ++round) {
    for (std::size_t index = 0; index < count; ++index) {
      sums[index] =
          std::array{1e16, 1.0, -1e16}[(static_cast<std::size_t>(own_rank()) + index) % 3];
    }
    compute_for_ticks(Sequence{own_rank() + 100 * round}.below(500));
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), count, MPI_DOUBLE, MPI_SUM, world);
    if (round == 0) {
      std::ranges::copy(sums, first.begin());
      MPI_Bcast(first.data(), count, MPI_DOUBLE, 0, world);
    }
    RANK_CHECK(std::ranges::equal(sums, first));
  }
}

/// A sum of four ranks' values, the rest giving -0, and what it must be.
template <typename Real>
struct Sum {
  std::array<Real, 4> addends;
  Real total;
};

template <typename Real, typename Bits>
void check_sums(std::span<const Sum<Real>> cases, MPI_Datatype type) {
  const std::span totals = make_array<Real>(cases.size());
  for (std::size_t index = 0; index < cases.size(); ++index) {
    totals[index] =
        own_rank() < 4 ? cases[index].addends[static_cast<std::size_t>(own_rank())] : -Real{0};
  }
  MPI_Allreduce(MPI_IN_PLACE, totals.data(), static_cast<int>(cases.size()), type, MPI_SUM, world);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Real expected = cases[index].total;
    RANK_CHECK(__builtin_isnan(expected)
                   ? __builtin_isnan(totals[index])
                   : std::bit_cast<Bits>(totals[index]) == std::bit_cast<Bits>(expected));
  }
}

/// Each case by itself, and then all in one vector.
template <typename Real, typename Bits>
void check_alone_and_together(std::span<const Sum<Real>> cases, MPI_Datatype type) {
  for (const Sum<Real>& each : cases) {
    check_sums<Real, Bits>({&each, 1}, type);
  }
  check_sums<Real, Bits>(cases, type);
}

template <typename Real, typename Bits>
void check_exact_sums(MPI_Datatype type) {
  using Limits = std::numeric_limits<Real>;
  constexpr Real most = Limits::max();
  constexpr Real least = Limits::denorm_min();
  constexpr Real infinity = Limits::infinity();
  constexpr Real nan = Limits::quiet_NaN();
  constexpr Real half_step = Limits::epsilon() / 2;
  constexpr Real zero = 0;
  constexpr auto awkward =
      std::to_array<Sum<Real>>({{{Real{1e16F}, 1, Real{-1e16F}, 0}, 1},
                                {{most, least, -most, least}, 2 * least},
                                {{most, -least, -most, 0}, -least},
                                {{most, most, -most, 0}, most},
                                {{most, most, 0, 0}, infinity},
                                {{-most, -most, -most, -most}, -infinity},
                                {{infinity, -most, 1, 0}, infinity},
                                {{1, -infinity, -infinity, 0}, -infinity},
                                {{infinity, 1, -infinity, 0}, nan},
                                {{1, 2, nan, 0}, nan},
                                {{-zero, -zero, -zero, -zero}, -zero},
                                {{-zero, zero, -zero, -zero}, zero},
                                {{1, -1, -zero, -zero}, zero},
                                {{Limits::min(), -least, 0, 0}, Limits::min() - least},
                                {{Limits::min() - least, least, 0, 0}, Limits::min()},
                                {{1, half_step, 0, 0}, 1},
                                {{1, half_step, least, 0}, 1 + 2 * half_step},
                                {{1, half_step, 2 * half_step, 0}, 1 + 4 * half_step},
                                {{2 - 2 * half_step, half_step, 0, 0}, 2}});
  check_alone_and_together<Real, Bits>(awkward, type);

  // Two addends cancel, so the processor's own rounded sum of the others is the answer.
  Sequence random{sizeof(Real)};
  const auto near = [&](std::uint32_t exponent, std::uint32_t spread) {
    constexpr int fraction_bits = Limits::digits - 1;
    const auto noise =
        static_cast<Bits>(std::uint64_t{random.below(1 << 24)} << 40 ^
                          std::uint64_t{random.below(1 << 24)} << 20 ^ random.below(1 << 24));
    const Bits field = (exponent + random.below(spread)) % (2 * Limits::max_exponent - 1);
    const auto magnitude = std::bit_cast<Real>(
        static_cast<Bits>(field << fraction_bits | noise % (Bits{1} << fraction_bits)));
    return random.below(2) == 0 ? magnitude : -magnitude;
  };
  for (const std::uint32_t spread : {2U, 60U, 300U, 4000U}) {
    std::array<Sum<Real>, 24> cases{};
    const std::uint32_t exponent = spread == 60 ? Limits::max_exponent - 30 : random.below(4000);
    for (Sum<Real>& each : cases) {
      const Real cancelled = near(exponent, spread);
      each.addends = {near(exponent, spread), cancelled, near(exponent, spread), -cancelled};
      each.total = each.addends[0] + each.addends[2];
    }
    check_alone_and_together<Real, Bits>(cases, type);
  }
}

void sums_are_exact() {
  check_exact_sums<double, std::uint64_t>(MPI_DOUBLE);
  check_exact_sums<float, std::uint32_t>(MPI_FLOAT);
}

void zeroes_tie_for_a_location() {
  struct {
    double value;
    int location;
  } pair{own_rank() == 0 ? -0.0 : 0.0, own_rank()};
  MPI_Allreduce(MPI_IN_PLACE, &pair, 1, MPI_DOUBLE_INT, MPI_MAXLOC, world);
  RANK_CHECK(pair.location == 0 && __builtin_signbit(pair.value));
}

/// Overlapping communicators, each with several collectives in flight, started in an order that
/// differs from rank to rank.
void different_orders() {
  constexpr std::size_t count = 3000;
  constexpr std::size_t requests_each = 5;
  std::array<MPI_Comm, 6> comms{world};
  MPI_Comm_dup(world, &comms[1]);
  MPI_Comm_dup(world, &comms[2]);
  MPI_Comm_split(world, own_rank() % 2, 0, &comms[3]);
  MPI_Comm_split(world, own_rank() / 4, 0, &comms[4]);
  MPI_Comm_split(world, own_rank() == 1 ? 1 : 0, 0, &comms[5]);

  for (int round = 0; round < 3; ++round) {
    std::array<MPI_Request, comms.size() * requests_each> requests{};
    const std::span sums = make_array<int>(comms.size() * count);
    const std::span bytes = make_bytes(comms.size() * count);
    std::array<double, comms.size()> halves{};
    std::array<int, comms.size()> greatest{};
    for (std::size_t turn = 0; turn < comms.size(); ++turn) {
      const std::size_t which =
          (static_cast<std::size_t>(own_rank() + round) + (own_rank() % 2 == 0 ? turn : 5 * turn)) %
          comms.size();
      MPI_Request* const request = &requests[which * requests_each];
      const int member = rank_in(comms[which]);
      std::ranges::fill(sums.subspan(which * count, count), static_cast<int>(which));
      if (member == 0) {
        fill(bytes.subspan(which * count, count), static_cast<int>(which));
      }
      halves[which] = 0.5;
      greatest[which] = member;
      MPI_Ibcast(&bytes[which * count], count, MPI_BYTE, 0, comms[which], request);
      MPI_Iallreduce(MPI_IN_PLACE, &sums[which * count], count, MPI_INT, MPI_SUM, comms[which],
                     request + 1);
      MPI_Ibarrier(comms[which], request + 2);
      MPI_Iallreduce(MPI_IN_PLACE, &halves[which], 1, MPI_DOUBLE, MPI_SUM, comms[which],
                     request + 3);
      MPI_Ireduce(member == 0 ? MPI_IN_PLACE : &greatest[which], &greatest[which], 1, MPI_INT,
                  MPI_MAX, 0, comms[which], request + 4);
      compute_for_ticks(Sequence{own_rank() + round}.below(300));
    }
    MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
    for (std::size_t which = 0; which < comms.size(); ++which) {
      const int size = size_of(comms[which]);
      const int member = rank_in(comms[which]);
      RANK_CHECK(std::ranges::count(sums.subspan(which * count, count),
                                    static_cast<int>(which) * size) == count);
      RANK_CHECK(holds(bytes.subspan(which * count, count), static_cast<int>(which)));
      RANK_CHECK(halves[which] == 0.5 * size && (member != 0 || greatest[which] == size - 1));
    }
  }
}

/// Rank 1 comes to one broadcast only after a message that depends on another.
void a_late_member_holds_up_nobody_else() {
  MPI_Comm all = MPI_COMM_NULL;
  MPI_Comm others = MPI_COMM_NULL;
  MPI_Comm_dup(world, &all);
  MPI_Comm_split(world, own_rank() == 1 ? MPI_UNDEFINED : 0, 0, &others);
  constexpr int count = 20'000;
  const std::array buffers{make_bytes(count), make_bytes(count)};
  if (own_rank() == 0) {
    fill(buffers[0], 1);
    fill(buffers[1], 1);
  }
  if (own_rank() == 1) {
    MPI_Recv(nullptr, 0, MPI_BYTE, 2, 0, world, MPI_STATUS_IGNORE);
  }
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibcast(buffers[0].data(), count, MPI_BYTE, 0, all, &request);
  if (own_rank() != 1) {
    MPI_Bcast(buffers[1].data(), count, MPI_BYTE, 0, others);
    RANK_CHECK(holds(buffers[1], 1));
  }
  if (own_rank() == 2) {
    MPI_Send(nullptr, 0, MPI_BYTE, 1, 0, world);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  RANK_CHECK(holds(buffers[0], 1));
}

/// More communicators than classes, twice over.
void classes_run_out_and_come_back() {
  for (int round = 0; round < 2; ++round) {
    std::array<MPI_Comm, 17> comms{};
    for (MPI_Comm& comm : comms) {
      MPI_Comm_dup(world, &comm);
      int one = 1;
      MPI_Allreduce(MPI_IN_PLACE, &one, 1, MPI_INT, MPI_SUM, comm);
      RANK_CHECK(one == all_ranks());
      MPI_Barrier(comm);
    }
    for (MPI_Comm& comm : comms) {
      MPI_Comm_free(&comm);
    }
    barrier();
  }
}

/// Long enough for a reduction's window of chunks to wrap.
void long_vectors() {
  constexpr std::size_t count = 120'000;
  const std::span values = make_array<unsigned>(count);
  for (std::size_t index = 0; index < count; ++index) {
    values[index] = static_cast<unsigned>(index) * static_cast<unsigned>(own_rank() + 1);
  }
  MPI_Allreduce(MPI_IN_PLACE, values.data(), count, MPI_UNSIGNED, MPI_SUM, world);
  for (std::size_t index = 0; index < count; ++index) {
    RANK_CHECK(values[index] == static_cast<unsigned>(index) *
                                    static_cast<unsigned>(all_ranks() * (all_ranks() + 1) / 2));
  }
}

/// Broadcasts from several roots, with each rank absent in turn.
void every_hole() {
  constexpr int count = 3000;
  const std::span buffer = make_bytes(count);
  for (int absent = 0; absent < all_ranks(); ++absent) {
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(world, own_rank() == absent ? MPI_UNDEFINED : 0, 0, &comm);
    for (int root = absent % 5; comm != MPI_COMM_NULL && root < all_ranks() - 1; root += 5) {
      if (own_rank() == root + (root < absent ? 0 : 1)) {
        fill(buffer, root + absent);
      }
      MPI_Bcast(buffer.data(), count, MPI_BYTE, root, comm);
      RANK_CHECK(holds(buffer, root + absent));
    }
    if (comm != MPI_COMM_NULL) {
      MPI_Comm_free(&comm);
    }
  }
}

void lengths_differ() {
  MPI_Bcast(make_bytes(9000).data(), own_rank() == 1 ? 8000 : 9000, MPI_BYTE, 0, world);
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"matrices", matrices_keep_rank_order},
                    {"agree", ranks_agree_on_a_sum},
                    {"exact", sums_are_exact},
                    {"zeroes", zeroes_tie_for_a_location},
                    {"orders", different_orders},
                    {"late", a_late_member_holds_up_nobody_else},
                    {"classes", classes_run_out_and_come_back},
                    {"long", long_vectors},
                    {"holes", every_hole},
                    {"lengths", lengths_differ}});
}
