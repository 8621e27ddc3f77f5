// Random programs of collectives, several in flight at once, beside what plain loops give. Each
// buffer is at random plain or strided, and each call in place or not, with junk in what it
// ignores.
#include <array>

#include "support/mpi_on_rank.hpp"

using namespace toroid::test;

namespace {

constexpr int junk = -77;
constexpr int untouched = 0;

/// Words that stand for the maps x -> ax + b on 16 bits. Composing them does not commute.
int compose(int left, int right) {
  const auto a = static_cast<unsigned>(left);
  const auto b = static_cast<unsigned>(right);
  return static_cast<int>((a >> 16) * (b >> 16) << 16 | (((a >> 16) * b + a) & 0xffff));
}

void compose_all(void* in, void* inout, int* count, MPI_Datatype* type) {
  const int step = *type == MPI_INT ? 1 : 2;
  for (int index = 0; index < *count * step; index += step) {
    static_cast<int*>(inout)[index] =
        compose(static_cast<int*>(in)[index], static_cast<int*>(inout)[index]);
  }
}

/// Ints, either adjacent or with gaps that must stay as they are.
struct Values {
  int& operator[](int index) const { return memory[index * step]; }

  int* memory;
  int step;
  MPI_Datatype type;
};

enum class Kind {
  bcast,
  gather,
  gatherv,
  scatter,
  scatterv,
  allgather,
  allgatherv,
  alltoall,
  alltoallv,
  alltoallw,
  reduce,
  allreduce,
  scan,
  exscan,
  reduce_scatter,
  reduce_scatter_block,
  count
};

class Trial {
 public:
  Trial(int seed, MPI_Comm comm, MPI_Datatype spaced, MPI_Op composition)
      : shared_{seed}, own_{seed * 131 + own_rank()}, seed_{seed}, comm_{comm} {
    op_ = pick(shared_, 2) == 0 ? MPI_SUM : composition;
    const bool reduces = kind_ >= Kind::reduce;
    const bool all_strided = pick(shared_, 2) == 0;
    for (Values* const values : {&in_, &out_}) {
      const bool strided = reduces ? all_strided : pick(own_, 2) == 0;
      *values = {make_values(2 * room_), strided ? 2 : 1, strided ? spaced : MPI_INT};
    }
    // Shares lie in reverse order where they vary.
    const bool varies = kind_ == Kind::gatherv || kind_ == Kind::scatterv ||
                        kind_ == Kind::allgatherv || kind_ == Kind::alltoallv ||
                        kind_ == Kind::alltoallw || kind_ == Kind::reduce_scatter;
    for (int member = 0; member < size_; ++member) {
      const int pair =
          kind_ == Kind::alltoallv || kind_ == Kind::alltoallw ? member + self_ : member;
      counts_[member] = varies ? count_ * ((pair + seed) % 3) / 2 : count_;
      places_[member] = (varies ? size_ - 1 - member : member) * count_;
    }
  }

  MPI_Request start() {
    MPI_Request request = MPI_REQUEST_NULL;
    if (kind_ >= Kind::reduce) {
      start_reduction(&request);
    } else if (kind_ >= Kind::alltoall) {
      start_alltoall(&request);
    } else if (kind_ == Kind::scatter || kind_ == Kind::scatterv) {
      start_scatter(&request);
    } else if (kind_ == Kind::bcast) {
      put(out_, 0, self_ == root_ ? count_ : 0, root_, 0);
      want(0, count_, root_, 0);
      MPI_Ibcast(out_.memory, count_, out_.type, root_, comm_, &request);
    } else {
      start_gather(&request);
    }
    return request;
  }

  void check() const {
    for (int index = 0; index < room_; ++index) {
      if (index < checked_ && out_[index] != wanted_[index]) {
        toroid::hal::abort_job(1, "seed %d, kind %d: value %d is wrong", seed_,
                               static_cast<int>(kind_), index);
      }
      RANK_CHECK(out_.step == 1 || (&out_[index])[1] == untouched);
    }
  }

 private:
  [[nodiscard]] int value(int from, int to, int index) const {
    return ((seed_ + 7 * from + 3 * to + index) % 1000 * 2 + 1) << 16 | (from * 31 + index) % 999;
  }

  void put(const Values& values, int first, int count, int from, int to) const {
    for (int index = 0; index < count; ++index) {
      values[first + index] = value(from, to, index);
    }
  }

  void want(int first, int count, int from, int to) const {
    put({wanted_, 1, MPI_INT}, first, count, from, to);
  }

  [[nodiscard]] const void* input() const { return in_place_ ? MPI_IN_PLACE : in_.memory; }
  [[nodiscard]] int input_count(int count) const { return in_place_ ? junk : count; }
  [[nodiscard]] MPI_Datatype input_type() const { return in_place_ ? junk : in_.type; }

  void start_gather(MPI_Request* request) {
    const bool gets = kind_ >= Kind::allgather || self_ == root_;
    in_place_ &= gets;
    put(in_place_ ? out_ : in_, in_place_ ? places_[self_] : 0, counts_[self_], self_, 0);
    for (int member = 0; member < size_ && gets; ++member) {
      want(places_[member], counts_[member], member, 0);
    }
    const int count = input_count(counts_[self_]);
    const MPI_Datatype type = gets ? out_.type : junk;
    if (kind_ == Kind::gather) {
      MPI_Igather(input(), count, input_type(), gets ? out_.memory : nullptr, gets ? count_ : junk,
                  type, root_, comm_, request);
    } else if (kind_ == Kind::gatherv) {
      MPI_Igatherv(input(), count, input_type(), out_.memory, gets ? counts_ : nullptr,
                   gets ? places_ : nullptr, type, root_, comm_, request);
    } else if (kind_ == Kind::allgather) {
      MPI_Iallgather(input(), count, input_type(), out_.memory, count_, type, comm_, request);
    } else {
      MPI_Iallgatherv(input(), count, input_type(), out_.memory, counts_, places_, type, comm_,
                      request);
    }
  }

  void start_scatter(MPI_Request* request) {
    const bool gives = self_ == root_;
    in_place_ &= gives;
    for (int member = 0; member < size_; ++member) {
      put(in_, places_[member], counts_[member], root_, member);
    }
    want(0, in_place_ ? 0 : counts_[self_], root_, self_);
    void* const output = in_place_ ? MPI_IN_PLACE : out_.memory;
    const MPI_Datatype type = in_place_ ? junk : out_.type;
    if (kind_ == Kind::scatter) {
      MPI_Iscatter(gives ? in_.memory : nullptr, gives ? count_ : junk, gives ? in_.type : junk,
                   output, input_count(count_), type, root_, comm_, request);
    } else {
      MPI_Iscatterv(in_.memory, gives ? counts_ : nullptr, places_, gives ? in_.type : junk, output,
                    input_count(counts_[self_]), type, root_, comm_, request);
    }
  }

  void start_alltoall(MPI_Request* request) {
    std::array<int*, 4> columns{make_values(size_), make_values(size_), make_values(size_),
                                make_values(size_)};
    for (int member = 0; member < size_; ++member) {
      put(in_place_ ? out_ : in_, places_[member], counts_[member], self_, member);
      want(places_[member], counts_[member], member, self_);
      columns[0][member] = places_[member] * in_.step * 4;
      columns[1][member] = in_.type;
      columns[2][member] = places_[member] * out_.step * 4;
      columns[3][member] = out_.type;
    }
    const int* const counts = in_place_ ? nullptr : counts_;
    if (kind_ == Kind::alltoall) {
      MPI_Ialltoall(input(), input_count(count_), input_type(), out_.memory, count_, out_.type,
                    comm_, request);
    } else if (kind_ == Kind::alltoallv) {
      MPI_Ialltoallv(input(), counts, places_, input_type(), out_.memory, counts_, places_,
                     out_.type, comm_, request);
    } else {
      MPI_Ialltoallw(input(), counts, columns[0], columns[1], out_.memory, counts_, columns[2],
                     columns[3], comm_, request);
    }
  }

  void start_reduction(MPI_Request* request) {
    const bool scatters = kind_ >= Kind::reduce_scatter;
    const int members = kind_ == Kind::scan ? self_ + 1 : kind_ == Kind::exscan ? self_ : size_;
    int first = 0;
    for (int member = 0; member < self_ && scatters; ++member) {
      first += counts_[member];
    }
    in_place_ &= kind_ != Kind::reduce || self_ == root_;
    put(in_place_ ? out_ : in_, 0, scatters ? room_ : count_, self_, 0);
    checked_ = members == 0 || (kind_ == Kind::reduce && self_ != root_) ? 0 : counts_[self_];
    for (int index = 0; index < checked_; ++index) {
      wanted_[index] = value(0, 0, first + index);
      for (int member = 1; member < members; ++member) {
        const int next = value(member, 0, first + index);
        wanted_[index] = op_ == MPI_SUM ? wanted_[index] + next : compose(wanted_[index], next);
      }
    }
    if (kind_ == Kind::reduce) {
      MPI_Ireduce(input(), self_ == root_ ? out_.memory : nullptr, count_, out_.type, op_, root_,
                  comm_, request);
    } else if (kind_ == Kind::reduce_scatter) {
      MPI_Ireduce_scatter(input(), out_.memory, counts_, out_.type, op_, comm_, request);
    } else {
      const auto call = kind_ == Kind::allreduce ? MPI_Iallreduce
                        : kind_ == Kind::scan    ? MPI_Iscan
                        : kind_ == Kind::exscan  ? MPI_Iexscan
                                                 : MPI_Ireduce_scatter_block;
      call(input(), out_.memory, count_, out_.type, op_, comm_, request);
    }
  }

  Sequence shared_, own_;
  int seed_;
  MPI_Comm comm_;
  int size_ = size_of(comm_);
  int self_ = rank_in(comm_);
  Kind kind_ = static_cast<Kind>(seed_ % static_cast<int>(Kind::count));
  int root_ = pick(shared_, size_);
  int count_ = std::array{0, 1, 3, 70, 2, 2200}[shared_.below(6)];
  bool in_place_ = pick(shared_, 2) == 0;
  MPI_Op op_;
  int room_ = count_ * size_;
  int checked_ = room_;
  int* counts_ = make_values(size_);
  int* places_ = make_values(size_);
  int* wanted_ = make_values(room_);
  Values in_{}, out_{};
};

/// Odd ranks start the two communicators' collectives in the other order.
void random_programs() {
  const MPI_Datatype spaced = spaced_int();
  const MPI_Op composition = result_of(MPI_Op_create, compose_all, 0);
  const MPI_Comm part = result_of(MPI_Comm_split, world, own_rank() % 3 == 1 ? 1 : 0, -own_rank());
  for (int seed = 0; seed < 192; seed += 3) {
    std::array trials{Trial{seed, world, spaced, composition},
                      Trial{seed + 1, world, spaced, composition},
                      Trial{seed + 2, part, spaced, composition}};
    std::array<MPI_Request, 3> requests{};
    for (std::size_t turn = 0; turn < 3; ++turn) {
      const std::size_t index = own_rank() % 2 == 0 ? turn : (turn + 2) % 3;
      requests[index] = trials[index].start();
    }
    MPI_Waitall(3, requests.data(), MPI_STATUSES_IGNORE);
    for (const Trial& trial : trials) {
      trial.check();
    }
  }
}

void a_share_in_place_is_at_the_front_and_where_it_was() {
  int* const values = make_values(all_ranks());
  for (int rank = 0; rank < all_ranks(); ++rank) {
    values[rank] = rank + 1;
  }
  MPI_Reduce_scatter_block(MPI_IN_PLACE, values, 1, MPI_INT, MPI_SUM, world);
  RANK_CHECK(values[0] == (own_rank() + 1) * all_ranks() && values[own_rank()] == values[0]);
}

void local_reduction() {
  std::array<int, 4> in{3 << 16 | 1, 9, 5 << 16 | 2, 9};
  std::array<int, 4> inout{7 << 16 | 4, 8, 1 << 16, 8};
  MPI_Reduce_local(in.data(), inout.data(), 2, spaced_int(),
                   result_of(MPI_Op_create, compose_all, 0));
  RANK_CHECK(inout == (std::array{21 << 16 | 13, 8, 5 << 16 | 2, 8}));
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"random", random_programs},
                    {"local", local_reduction},
                    {"share", a_share_in_place_is_at_the_front_and_where_it_was}});
}
