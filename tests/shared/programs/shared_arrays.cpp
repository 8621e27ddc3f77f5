// Shared variables, beside a plain copy of each array that every rank keeps for itself.
#include <toroid/shared.hpp>

#include "support/mpi_on_rank.hpp"

using namespace toroid::test;
using toroid::shared::Array;
using toroid::shared::Box;
using toroid::shared::bytes_received;
using toroid::shared::Phase;
using toroid::shared::Range;

namespace {

constexpr std::array sizes{9, 7, 11};

void each_point(const Box& box, auto visit) {
  for (int x = box[0].first; x < box[0].end; ++x) {
    for (int y = box[1].first; y < box[1].end; ++y) {
      for (int z = box[2].first; z < box[2].end; ++z) {
        visit(x, y, z);
      }
    }
  }
}

Range random_range(Sequence& random, int size) {
  const int first = pick(random, size);
  return {first, first + 1 + pick(random, size - first)};
}

Box random_box(Sequence& random) {
  return Box{random_range(random, sizes[0]), random_range(random, sizes[1]),
             random_range(random, sizes[2])};
}

/// A rank's slab of a random box. The slabs are dealt out with no regard to homes.
Box share_of(int seed, int rank) {
  Sequence random{seed};
  Box box = random_box(random);
  const int turn = (rank + pick(random, all_ranks())) % all_ranks();
  Range& range = box[random.below(3)];
  range = {range.first + range.size() * turn / all_ranks(),
           range.first + range.size() * (turn + 1) / all_ranks()};
  return box;
}

struct Plain {
  unsigned& operator()(int x, int y, int z) const {
    return values[(x * sizes[1] + y) * sizes[2] + z];
  }
  unsigned* values = make_values<unsigned>(sizes[0] * sizes[1] * sizes[2]);
};

unsigned sum_near(const auto& from, int x, int y, int z, int reach, bool corners) {
  unsigned sum = 0;
  const Box near{
      {x - reach, x + reach + 1}, {y - reach, y + reach + 1}, {z - reach, z + reach + 1}};
  each_point(near & Box{{0, sizes[0]}, {0, sizes[1]}, {0, sizes[2]}}, [&](int i, int j, int k) {
    if (corners || (i != x ? 1 : 0) + (j != y ? 1 : 0) + (k != z ? 1 : 0) <= 1) {
      sum = sum * 3 + from(i, j, k);
    }
  });
  return sum;
}

void random_phases() {
  Array<unsigned, 3> first{"first", sizes};
  Array<unsigned, 3> second{"second", sizes, {1, 0, 1}};
  const std::array arrays{&first, &second};
  const std::array<Plain, 2> plain;
  for (int seed = 0; seed < 40; ++seed) {
    Sequence random{seed};
    const std::size_t source = random.below(2);
    const int reach = pick(random, 3) % 2;
    const bool corners = pick(random, 2) == 0;
    auto& from = *arrays[source];
    auto& to = *arrays[1 - source];
    const auto step = [&](const Box& part, const auto& in, const auto& out) {
      each_point(part, [&](int x, int y, int z) {
        out(x, y, z) = out(x, y, z) * 5 + sum_near(in, x, y, z, reach, corners) +
                       static_cast<unsigned>(seed + x);
      });
    };
    Phase phase{"step",
                share_of(seed, own_rank()),
                {corners ? reads(from).within(reach) : reads(from).around(reach), updates(to)}};
    for (int repeat = 0; repeat < 2; ++repeat) {
      phase.run([&](const Box& part) { step(part, from, to); });
      for (int rank = 0; rank < all_ranks(); ++rank) {
        step(share_of(seed, rank), plain[source], plain[1 - source]);
      }
    }
    Sequence own{seed * 100 + own_rank()};
    const Box seen = random_box(own);
    Phase{"look", Box{}, {reads(to).anywhere_in(seen)}}.run([&](const Box& /*part*/) {
      each_point(seen, [&](int x, int y, int z) {
        RANK_CHECK(to(x, y, z) == plain[1 - source](x, y, z));
      });
    });
  }
}

void only_stale_elements_move() {
  const int size = 100 * all_ranks();
  Array<short, 1> line{"line", {size}};
  const auto moved_by = [](Phase& phase) {
    const auto before = bytes_received();
    phase.run([](const Box& /*part*/) {});
    return static_cast<int>((bytes_received() - before) / sizeof(short));
  };
  Phase read_all{"read", line.whole(), {reads(line)}};
  RANK_CHECK(moved_by(read_all) == size - 100);
  RANK_CHECK(moved_by(read_all) == 0);
  // Rank 1 writes ten of rank 0's elements, and so holds them already.
  Phase{"write", own_rank() == 1 ? Box{{20, 30}} : Box::nothing(), {writes(line)}}.run(
      [&](const Box& part) {
        for (int index = part[0].first; index < part[0].end; ++index) {
          line(index) = 7;
        }
      });
  RANK_CHECK(moved_by(read_all) == (own_rank() <= 1 ? 0 : 10));
  read_all.run(
      [&](const Box& /*part*/) { RANK_CHECK(line(19) == 0 && line(20) == 7 && line(29) == 7); });
}

/// Each rank reads its neighbours' old values, though they are overwriting them.
void a_phase_sees_no_other_ranks_writes() {
  constexpr int length = 3000;
  Array<int, 1> line{"line", {length * all_ranks()}};
  const int first = line.block()[0].first;
  const int next = next_rank() * length;
  Phase pass{
      "pass", line.block(), {reads(line).anywhere_in(Box{{next, next + length}}), writes(line)}};
  for (int round = 0; round < 3; ++round) {
    pass.run([&](const Box& /*part*/) {
      for (int index = 0; index < length; ++index) {
        RANK_CHECK(line(next + index) == round);
        line(first + index) = round + 1;
      }
    });
  }
}

void computing_starts_before_the_data_come() {
  Array<int, 2> from{"from", {4 * all_ranks(), 5000}, {0, 1}};
  Array<int, 2> to{"to", {4 * all_ranks(), 5000}, {0, 1}};
  Phase phase{"step", to.block(), {reads(from).around(1), writes(to)}};
  barrier();
  const std::uint64_t start = toroid::hal::cycles();
  std::uint64_t first_call = 0;
  std::uint64_t last_call = 0;
  phase.run([&](const Box& /*part*/) {
    last_call = toroid::hal::cycles() - start;
    first_call = first_call != 0 ? first_call : last_call;
  });
  // A row of 20,000 bytes is 45,000 cycles on a link.
  RANK_CHECK(first_call < 15000 && last_call > 45000);
}

void two_writers() {
  Array<int, 2> field{"field", {8, 8}};
  const Phase phase{"clash",
                    own_rank() == 1   ? Box{{0, 5}, {0, 8}}
                    : own_rank() == 3 ? Box{{4, 8}, {2, 3}}
                                      : Box::nothing(),
                    {writes(field)}};
}

void out_of_range() {
  Array<int, 1> line{"line", {8}};
  const Phase phase{"beyond", Box{{0, 9}}, {reads(line)}};
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"random", random_phases},
                    {"stale", only_stale_elements_move},
                    {"isolated", a_phase_sees_no_other_ranks_writes},
                    {"overlap", computing_starts_before_the_data_come},
                    {"two_writers", two_writers},
                    {"out_of_range", out_of_range}});
}
