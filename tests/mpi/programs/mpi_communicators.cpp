// Groups, communicators, topologies, and what can be cached on them.
#include <algorithm>
#include <array>

#include "support/mpi_on_rank.hpp"

using namespace toroid::test;

namespace {

int world_rank_of(MPI_Group group, int member) {
  return result_of(MPI_Group_translate_ranks, group, 1, &member, result_of(MPI_Comm_group, world));
}

/// Some of the world's ranks in a random order.
struct Listed {
  explicit Listed(Sequence& random) : size{pick(random, all_ranks() + 1)} {
    for (int rank = 0; rank < all_ranks(); ++rank) {
      const int place = pick(random, rank + 1);
      ranks[rank] = ranks[place];
      ranks[place] = rank;
    }
  }

  [[nodiscard]] bool has(int rank) const { return std::count(ranks, ranks + size, rank) != 0; }
  [[nodiscard]] MPI_Group group() const {
    return result_of(MPI_Group_incl, result_of(MPI_Comm_group, world), size, ranks);
  }

  /// Checks that the members of `made` from `next` on are those of this that pass. Returns the
  /// next.
  int follow(MPI_Group made, int next, auto passes) const {
    for (int member = 0; member < size; ++member) {
      RANK_CHECK(!passes(ranks[member]) || world_rank_of(made, next++) == ranks[member]);
    }
    return next;
  }

  int* ranks = make_values(all_ranks());
  int size;
};

void random_groups() {
  for (int seed = 0; seed < 20; ++seed) {
    Sequence random{seed};
    const Listed a{random};
    const Listed b{random};
    const MPI_Group both = result_of(MPI_Group_intersection, a.group(), b.group());
    const MPI_Group only = result_of(MPI_Group_difference, a.group(), b.group());
    const MPI_Group either = result_of(MPI_Group_union, a.group(), b.group());
    RANK_CHECK(a.follow(both, 0, [&](int rank) { return b.has(rank); }) ==
               result_of(MPI_Group_size, both));
    RANK_CHECK(a.follow(only, 0, [&](int rank) { return !b.has(rank); }) ==
               result_of(MPI_Group_size, only));
    RANK_CHECK(b.follow(either, a.follow(either, 0, [](int) { return true; }), [&](int rank) {
      return !a.has(rank);
    }) == result_of(MPI_Group_size, either));

    for (MPI_Comm comm : {result_of(MPI_Comm_create, world, a.group()),
                          result_of(MPI_Comm_create_group, world, a.group(), seed)}) {
      RANK_CHECK((comm != MPI_COMM_NULL) == a.has(own_rank()));
      if (comm != MPI_COMM_NULL) {
        const int own = own_rank();
        int* const all = make_values(a.size);
        MPI_Allgather(&own, 1, MPI_INT, all, 1, MPI_INT, comm);
        RANK_CHECK(std::equal(all, all + a.size, a.ranks, std::equal_to<>{}));
        MPI_Comm_free(&comm);
      }
    }
  }
}

void random_splits() {
  for (int seed = 0; seed < 20; ++seed) {
    const auto colour_of = [&](int rank) {
      Sequence random{seed * 1000 + rank};
      return pick(random, 4);
    };
    const auto key_of = [&](int rank) {
      Sequence random{seed * 999 + rank};
      return pick(random, 5) - 2;
    };
    const int colour = colour_of(own_rank());
    MPI_Comm comm =
        result_of(MPI_Comm_split, world, colour == 3 ? MPI_UNDEFINED : colour, key_of(own_rank()));
    RANK_CHECK((comm == MPI_COMM_NULL) == (colour == 3));
    int before = 0;
    int sum = 0;
    for (int rank = 0; rank < all_ranks(); ++rank) {
      before += colour_of(rank) == colour &&
                        std::pair{key_of(rank), rank} < std::pair{key_of(own_rank()), own_rank()}
                    ? 1
                    : 0;
      sum += colour_of(rank) == colour ? rank : 0;
    }
    if (comm != MPI_COMM_NULL) {
      int total = own_rank();
      MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, MPI_SUM, comm);
      RANK_CHECK(rank_in(comm) == before && total == sum);
      MPI_Comm_free(&comm);
    }
  }
}

void copies_keep_messages_apart() {
  MPI_Comm later = MPI_COMM_NULL;
  auto* request = result_of<MPI_Request>(MPI_Comm_idup, world, &later);
  const MPI_Comm copy = result_of(MPI_Comm_dup, world);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  RANK_CHECK(result_of(MPI_Comm_compare, copy, later) == MPI_CONGRUENT);
  for (const MPI_Comm comm : {world, copy, later}) {
    const int value = comm == world ? 1 : comm == copy ? 2 : 3;
    MPI_Send(&value, 1, MPI_INT, next_rank(), 0, comm);
  }
  int expected = 3;
  for (const MPI_Comm comm : {later, copy, world}) {
    int value = 0;
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE);
    RANK_CHECK(value == expected--);
  }
}

/// Every third rank is on one side, and the rest on the other.
void across_two_groups() {
  const bool few = own_rank() % 3 == 0;
  const MPI_Comm side = result_of(MPI_Comm_split, world, few ? 1 : 0, 0);
  const MPI_Comm first = result_of(MPI_Intercomm_create, side, 0, world, few ? 1 : 0, 5);
  MPI_Comm later = MPI_COMM_NULL;
  auto* request = result_of<MPI_Request>(MPI_Comm_idup, first, &later);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (const MPI_Comm inter :
       {first, later, result_of(MPI_Comm_dup, first), result_of(MPI_Comm_split, first, 0, 0)}) {
    const int others = result_of(MPI_Comm_remote_size, inter);
    RANK_CHECK(others == all_ranks() - size_of(side));
    const int own = own_rank();
    int* const theirs = make_values(others);
    MPI_Barrier(inter);
    MPI_Allgather(&own, 1, MPI_INT, theirs, 1, MPI_INT, inter);
    int expected = 0;
    for (int member = 0; member < others; ++member) {
      RANK_CHECK(theirs[member] == (few ? member / 2 * 3 + 1 + member % 2 : 3 * member));
      expected += theirs[member];
    }
    int sum = -1;
    MPI_Allreduce(&own, &sum, 1, MPI_INT, MPI_SUM, inter);
    RANK_CHECK(sum == expected);
    const int root = few ? (own == 0 ? MPI_ROOT : MPI_PROC_NULL) : 0;
    sum = -1;
    MPI_Reduce(&own, &sum, 1, MPI_INT, MPI_SUM, root, inter);
    RANK_CHECK(sum == (own == 0 ? expected : -1));
    MPI_Bcast(&sum, 1, MPI_INT, root, inter);
    RANK_CHECK(few || sum == all_ranks() * (all_ranks() - 1) / 2 - expected);
    RANK_CHECK(rank_in(result_of(MPI_Intercomm_merge, inter, few ? 1 : 0)) ==
               rank_in(side) + (few ? others : 0));
  }
}

void leaders_leave_the_programs_receives_alone() {
  const int partner = own_rank() ^ 1;
  if (partner >= all_ranks()) {
    return;
  }
  int heard = -1;
  auto* request =
      result_of<MPI_Request>(MPI_Irecv, &heard, 1, MPI_INT, partner, MPI_ANY_TAG, world);
  const MPI_Comm pair = result_of(MPI_Intercomm_create, MPI_COMM_SELF, 0, world, partner, 5);
  RANK_CHECK(result_of(MPI_Comm_remote_size, pair) == 1);
  const int own = own_rank();
  MPI_Send(&own, 1, MPI_INT, partner, 6, world);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  RANK_CHECK(heard == partner);
}

void attributes_names_and_info() {
  int deleted = 0;
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(
      MPI_COMM_DUP_FN, [](int, int, void*, void* count) { return ++*static_cast<int*>(count) * 0; },
      &key, &deleted);
  MPI_Comm_set_attr(world, key, &key);
  MPI_Comm copy = result_of(MPI_Comm_dup, world);
  int* value = nullptr;
  RANK_CHECK(result_of(MPI_Comm_get_attr, copy, key, &value) == 1 && value == &key);
  MPI_Comm_delete_attr(world, key);
  RANK_CHECK(deleted == 1 && result_of(MPI_Attr_get, world, key, &value) == 0);
  MPI_Comm_free_keyval(&key);
  std::array<char, MPI_MAX_OBJECT_NAME> text{};
  MPI_Comm_set_name(copy, "halo");
  RANK_CHECK(result_of(MPI_Comm_get_name, copy, text.data()) == 4 &&
             std::string_view{text.data()} == "halo");
  MPI_Comm_free(&copy);
  RANK_CHECK(deleted == 2);

  const MPI_Info info = result_of(MPI_Info_create);
  MPI_Info_set(info, "a", "1");
  MPI_Info_set(info, "b", "2");
  MPI_Info_set(info, "a", "three");
  const MPI_Info kept = result_of(MPI_Info_dup, info);
  MPI_Info_delete(info, "a");
  RANK_CHECK(result_of(MPI_Info_get_nkeys, info) == 1 && result_of(MPI_Info_get_nkeys, kept) == 2);
  RANK_CHECK(result_of(MPI_Info_get, kept, "a", 3, text.data()) == 1 &&
             std::string_view{text.data()} == "thr");
}

void grids() {
  std::array sizes{0, 0, 0};
  MPI_Dims_create(360, 3, sizes.data());
  RANK_CHECK(sizes == (std::array{9, 8, 5}));
  sizes = {all_ranks() / 2, 2, 1};
  const std::array wraps{0, 1, 1};
  const MPI_Comm grid = result_of(MPI_Cart_create, world, 3, sizes.data(), wraps.data(), 0);
  const int own = own_rank();
  RANK_CHECK((grid == MPI_COMM_NULL) == (own >= 2 * sizes[0]));
  if (grid == MPI_COMM_NULL) {
    return;
  }
  const std::array beyond{own / 2, own % 2 + 3, -1};
  RANK_CHECK(result_of(MPI_Cart_rank, grid, beyond.data()) == (own ^ 1));
  const std::array keep{1, 0, 0};
  RANK_CHECK(rank_in(result_of(MPI_Cart_sub, grid, keep.data())) == own / 2);
  // What a rank sends downwards arrives from above, even where both neighbours are one rank.
  const std::array outgoing{10 * own,     10 * own + 1, 10 * own + 2,
                            10 * own + 3, 10 * own + 4, 10 * own + 5};
  std::array incoming{-1, -1, -1, -1, -1, -1};
  MPI_Neighbor_alltoall(outgoing.data(), 1, MPI_INT, incoming.data(), 1, MPI_INT, grid);
  RANK_CHECK(incoming ==
             (std::array{own < 2 ? -1 : 10 * own - 19, own + 2 >= 2 * sizes[0] ? -1 : 10 * own + 20,
                         10 * (own ^ 1) + 3, 10 * (own ^ 1) + 2, 10 * own + 5, 10 * own + 4}));
}

void graphs() {
  int* const ranks = make_values(all_ranks());
  int* const ones = make_values(all_ranks());
  int* const ends = make_values(all_ranks());
  int* const nexts = make_values(all_ranks());
  for (int rank = 0; rank < all_ranks(); ++rank) {
    ranks[rank] = rank;
    ones[rank] = 1;
    ends[rank] = rank + 1;
    nexts[rank] = (rank + 1) % all_ranks();
  }
  const MPI_Comm whole = result_of(MPI_Graph_create, world, all_ranks(), ends, nexts, 0);
  RANK_CHECK(result_of(MPI_Graph_neighbors, whole, own_rank(), 1) == next_rank());

  // The last rank alone describes the ring.
  const MPI_Comm told = result_of(MPI_Dist_graph_create, world, next_rank() == 0 ? all_ranks() : 0,
                                  ranks, ones, nexts, ends, MPI_INFO_NULL, 0);
  std::array<int, 4> found{};
  MPI_Dist_graph_neighbors(told, 1, &found[0], &found[1], 1, &found[2], &found[3]);
  RANK_CHECK(found ==
             (std::array{previous_rank(), previous_rank() + 1, next_rank(), own_rank() + 1}));
  for (const MPI_Comm ring :
       {told, result_of(MPI_Dist_graph_create_adjacent, world, 1, &found[0], MPI_UNWEIGHTED, 1,
                        &found[2], MPI_UNWEIGHTED, MPI_INFO_NULL, 0)}) {
    int heard = -1;
    auto* request = result_of<MPI_Request>(MPI_Ineighbor_allgather, &ranks[own_rank()], 1, MPI_INT,
                                           &heard, 1, MPI_INT, ring);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    RANK_CHECK(heard == previous_rank());
  }
}

/// The suite checks that the firmware's memory does not grow with the number of rounds.
template <int Rounds>
void make_and_free() {
  for (int round = 0; round < Rounds; ++round) {
    MPI_Comm comm = result_of(MPI_Comm_split, world, 0, -own_rank() * own_rank() % 5);
    MPI_Group group = result_of(MPI_Comm_group, comm);
    MPI_Datatype type = spaced_int();
    std::array<int, 4> values{};
    MPI_Win window =
        result_of(MPI_Win_create, values.data(), MPI_Aint{sizeof values}, 4, MPI_INFO_NULL, comm);
    MPI_Win_fence(0, window);
    MPI_Accumulate(&round, 1, MPI_INT, 0, 0, 1, type, MPI_SUM, window);
    MPI_Win_fence(0, window);
    MPI_Allreduce(MPI_IN_PLACE, values.data(), 2, type, MPI_MAX, comm);
    RANK_CHECK(values[0] == round * all_ranks());
    MPI_Win_free(&window);
    MPI_Type_free(&type);
    MPI_Group_free(&group);
    MPI_Comm_free(&comm);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"groups", random_groups},
                    {"splits", random_splits},
                    {"copies", copies_keep_messages_apart},
                    {"across", across_two_groups},
                    {"leaders", leaders_leave_the_programs_receives_alone},
                    {"attributes", attributes_names_and_info},
                    {"grids", grids},
                    {"graphs", graphs},
                    {"few_rounds", make_and_free<20>},
                    {"many_rounds", make_and_free<600>}});
}
