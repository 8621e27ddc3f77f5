// Heat in a cube whose surface is held at 0, with shared variables. No line of it moves any data.
// Usage: stencil [POINTS_ON_A_SIDE [STEPS]]
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <toroid/shared.hpp>

using toroid::shared::Box;
using toroid::shared::Phase;
using Field = toroid::shared::Array<double, 3>;

namespace {

template <typename Visit>
void for_each_point(const Box& box, Visit visit) {
  for (int x = box[0].first; x < box[0].end; ++x) {
    for (int y = box[1].first; y < box[1].end; ++y) {
      for (int z = box[2].first; z < box[2].end; ++z) {
        visit(x, y, z);
      }
    }
  }
}

void relax(Phase& phase, const Field& from, Field& to) {
  phase.run([&](const Box& part) {
    for_each_point(part, [&](int x, int y, int z) {
      to(x, y, z) = (from(x - 1, y, z) + from(x + 1, y, z) + from(x, y - 1, z) + from(x, y + 1, z) +
                     from(x, y, z - 1) + from(x, y, z + 1)) *
                    (1.0 / 6);
    });
  });
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int side = argc > 1 ? std::atoi(argv[1]) : 32;
  const int steps = argc > 2 ? std::atoi(argv[2]) : 100;
  const double start = MPI_Wtime();

  Field even{"even", {side, side, side}};
  Field odd{"odd", {side, side, side}};
  const Box own = even.block() & Box{{1, side - 1}, {1, side - 1}, {1, side - 1}};
  Phase forth{"forth", own, {reads(even).around(1), writes(odd)}};
  Phase back{"back", own, {reads(odd).around(1), writes(even)}};
  Phase{"warm", own, {writes(even)}}.run([&](const Box& part) {
    for_each_point(part, [&](int x, int y, int z) { even(x, y, z) = (x + 2 * y + 3 * z) % 7; });
  });

  for (int step = 0; step < steps; step += 2) {
    relax(forth, even, odd);
    relax(back, odd, even);
  }
  double seconds = MPI_Wtime() - start;

  double heat = 0;
  Phase{"sum", own, {reads(even)}}.run([&](const Box& part) {
    for_each_point(part, [&](int x, int y, int z) { heat += even(x, y, z) * (x + y + z); });
  });
  MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    std::printf("checksum %a microseconds %.1f\n", heat, seconds * 1e6);
  }
  return MPI_Finalize();
}
