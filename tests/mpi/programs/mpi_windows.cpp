// One-sided communication.
#include <algorithm>
#include <array>
#include <utility>

#include "support/mpi_on_rank.hpp"

using namespace toroid::test;

namespace {

enum class Flavour { created, allocated, dynamic };
enum class Epoch { fence, general, lock, lock_all };

/// The same number of ints on each rank.
struct Exposed {
  Exposed(Flavour flavour, int count) : values{make_values(count)} {
    const MPI_Aint bytes = count * MPI_Aint{sizeof(int)};
    if (flavour == Flavour::created) {
      window = result_of(MPI_Win_create, values, bytes, 1, MPI_INFO_NULL, world);
    } else if (flavour == Flavour::allocated) {
      window = result_of(MPI_Win_allocate, bytes, 1, MPI_INFO_NULL, world, &values);
      std::fill_n(values, count, 0);
    } else {
      window = result_of(MPI_Win_create_dynamic, MPI_INFO_NULL, world);
      MPI_Win_attach(window, values, bytes);
    }
    const MPI_Aint start =
        flavour == Flavour::dynamic ? result_of<MPI_Aint>(MPI_Get_address, values) : 0;
    MPI_Allgather(&start, 1, MPI_AINT, starts, 1, MPI_AINT, world);
  }
  Exposed(const Exposed&) = delete;
  Exposed& operator=(const Exposed&) = delete;
  ~Exposed() { MPI_Win_free(&window); }

  [[nodiscard]] MPI_Aint at(int rank, int index) const {
    return starts[rank] + index * MPI_Aint{sizeof(int)};
  }

  void during(Epoch epoch, int target, auto act) const {
    const MPI_Group everyone = result_of(MPI_Comm_group, world);
    if (epoch == Epoch::fence) {
      MPI_Win_fence(0, window);
      act();
      MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    } else if (epoch == Epoch::general) {
      MPI_Win_post(everyone, 0, window);
      MPI_Win_start(everyone, 0, window);
      act();
      MPI_Win_complete(window);
      while (own_rank() % 2 == 0 ? MPI_Win_wait(window) != 0
                                 : result_of(MPI_Win_test, window) == 0) {
      }
    } else {
      barrier();
      epoch == Epoch::lock ? MPI_Win_lock(MPI_LOCK_SHARED, target, 0, window)
                           : MPI_Win_lock_all(0, window);
      act();
      epoch == Epoch::lock ? MPI_Win_unlock(target, window) : MPI_Win_unlock_all(window);
      barrier();
    }
  }

  int* values;
  MPI_Aint* starts = make_values<MPI_Aint>(all_ranks());
  MPI_Win window;
};

/// What one rank does in one round. Puts and gets stay within a slice that is that rank's alone.
struct Deed {
  enum Kind { put, get, add, exchange };
  static constexpr int slice = 1300;

  Deed(int round, int rank)
      : random{round * 1000 + rank},
        first{(kind == add ? all_ranks() : rank) * slice + pick(random, 100)},
        value{round * 7 + rank} {}

  Sequence random;
  Kind kind = static_cast<Kind>(pick(random, 4));
  int target = pick(random, all_ranks());
  int count = std::array{0, 1, 5, 53, 600}[random.below(5)];
  int own_step = 1 + pick(random, 2);
  int target_step = 1 + pick(random, 2);
  int first;
  int value;
};

/// Every rank plays every rank's deeds on a plain copy of all the windows.
void random_programs() {
  const int count = (all_ranks() + 1) * Deed::slice;
  const std::array types{MPI_DATATYPE_NULL, MPI_INT, spaced_int()};
  int round = 0;
  for (const Flavour flavour : {Flavour::created, Flavour::allocated, Flavour::dynamic}) {
    const Exposed exposed{flavour, count};
    int* const model = make_values(all_ranks() * count);
    for (const int end = round + 24; round < end; ++round) {
      const Deed own{round, own_rank()};
      int* const given = make_values(2 * own.count);
      int* const got = make_values(2 * own.count);
      for (int index = 0; index < own.count; ++index) {
        given[index * own.own_step] = own.value + index;
      }
      exposed.during(static_cast<Epoch>(round % 4), own.target, [&] {
        const MPI_Datatype here = types[static_cast<std::size_t>(own.own_step)];
        const MPI_Datatype there = types[static_cast<std::size_t>(own.target_step)];
        const MPI_Aint place = exposed.at(own.target, own.first);
        if (own.kind == Deed::put) {
          MPI_Put(given, own.count, here, own.target, place, own.count, there, exposed.window);
        } else if (own.kind == Deed::get) {
          MPI_Get(got, own.count, here, own.target, place, own.count, there, exposed.window);
        } else if (own.kind == Deed::add) {
          MPI_Accumulate(given, own.count, here, own.target, place, own.count, there, MPI_SUM,
                         exposed.window);
        } else {
          MPI_Get_accumulate(given, own.count, here, got, own.count, here, own.target, place,
                             own.count, there, MPI_REPLACE, exposed.window);
        }
      });
      for (int rank = 0; rank < all_ranks(); ++rank) {
        const Deed deed{round, rank};
        for (int index = 0; index < deed.count; ++index) {
          int& cell = model[deed.target * count + deed.first + index * deed.target_step];
          RANK_CHECK(rank != own_rank() || deed.kind == Deed::put || deed.kind == Deed::add ||
                     got[index * own.own_step] == cell);
          cell = deed.kind == Deed::get ? cell
                                        : deed.value + index + (deed.kind == Deed::add ? cell : 0);
        }
      }
      RANK_CHECK(std::equal(exposed.values, exposed.values + count, model + own_rank() * count,
                            std::equal_to<>{}));
    }
  }
}

/// Three counters on rank 0, each raised by everyone in a different way.
void no_update_is_lost() {
  constexpr int turns = 6;
  const Exposed exposed{Flavour::created, 3};
  const MPI_Win window = exposed.window;
  const int one = 1;
  for (int turn = 0, last_ticket = -1; turn < turns; ++turn) {
    int seen = 0;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    auto* request = result_of<MPI_Request>(MPI_Rget, &seen, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    ++seen;
    MPI_Put(&seen, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);

    MPI_Win_lock_all(0, window);
    MPI_Fetch_and_op(&one, &seen, MPI_INT, 0, 4, MPI_SUM, window);
    MPI_Win_flush_local(0, window);
    RANK_CHECK(seen > std::exchange(last_ticket, seen));
    for (int guess = -1; guess != seen;) {
      guess = seen;
      const int raised = guess + 1;
      MPI_Compare_and_swap(&raised, &guess, &seen, MPI_INT, 0, 8, window);
      MPI_Win_flush(0, window);
    }
    MPI_Win_unlock_all(window);
  }
  barrier();
  RANK_CHECK(own_rank() != 0 ||
             std::count(exposed.values, exposed.values + 3, turns * all_ranks()) == 3);
}

/// Rank 1 makes no MPI call until it has seen the accumulate.
void a_computing_target_makes_progress() {
  const Exposed exposed{Flavour::created, 1};
  const int five = 5;
  if (own_rank() == 0) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, exposed.window);
    MPI_Accumulate(&five, 1, MPI_INT, 1, 0, 1, MPI_INT, MPI_SUM, exposed.window);
    MPI_Win_unlock(1, exposed.window);
  } else if (own_rank() == 1) {
    compute_for_ticks(2000);
    RANK_CHECK(*static_cast<volatile int*>(exposed.values) == 5);
  }
}

/// With its interrupts masked, the target cannot help.
void contiguous_data_need_no_core() {
  constexpr int count = 1000;
  const Exposed exposed{Flavour::created, count};
  int* const values = make_values(count);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, exposed.window);
  MPI_Get(values, 1, MPI_INT, 1, 0, 1, MPI_INT, exposed.window);
  MPI_Win_flush_all(exposed.window);
  barrier();
  const std::uint64_t deadline = toroid::hal::cycles() + 100'000;
  if (own_rank() == 0) {
    values[count - 1] = 9;
    MPI_Put(values, count, MPI_INT, 1, 0, count, MPI_INT, exposed.window);
    MPI_Win_flush(1, exposed.window);
    MPI_Get(values, 1, MPI_INT, 1, exposed.at(1, count - 1), 1, MPI_INT, exposed.window);
    MPI_Win_flush(1, exposed.window);
    RANK_CHECK(values[0] == 9 && toroid::hal::cycles() < deadline);
  } else {
    const toroid::hal::InterruptMask mask;
    compute_until(deadline + 20'000);
  }
  MPI_Win_unlock_all(exposed.window);
}

void pairs_with_padding() {
  struct Pair {
    double value;
    int location;
    int guard;
  };
  std::array<Pair, 2> best{{{-1, -1, 42}, {-1, -1, 42}}};
  const std::array<Pair, 2> own{{{own_rank() * 1.0, own_rank(), 0}, {3, own_rank(), 0}}};
  MPI_Win window =
      result_of(MPI_Win_create, best.data(), MPI_Aint{sizeof best}, 1, MPI_INFO_NULL, world);
  MPI_Win_fence(0, window);
  MPI_Accumulate(own.data(), 2, MPI_DOUBLE_INT, 0, 0, 2, MPI_DOUBLE_INT, MPI_MAXLOC, window);
  MPI_Win_fence(0, window);
  RANK_CHECK(own_rank() != 0 ||
             (best[0].location == all_ranks() - 1 && best[1].location == 0 && best[0].guard == 42));
  MPI_Win_free(&window);
}

void shared_window() {
  const MPI_Comm node =
      result_of(MPI_Comm_split_type, world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL);
  int* base = nullptr;
  MPI_Win window = result_of(MPI_Win_allocate_shared, 40, 4, MPI_INFO_NULL, node, &base);
  MPI_Aint size = 0;
  int unit = 0;
  RANK_CHECK(result_of<int*>(MPI_Win_shared_query, window, rank_in(node), &size, &unit) == base &&
             size == 40 && unit == 4);
  MPI_Win_free(&window);
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"random", random_programs},
                    {"counters", no_update_is_lost},
                    {"passive", a_computing_target_makes_progress},
                    {"direct", contiguous_data_need_no_core},
                    {"pairs", pairs_with_padding},
                    {"shared", shared_window}});
}
