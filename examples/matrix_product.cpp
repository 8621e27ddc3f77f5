// C = A B, with shared variables. Each rank works out its own block of C.
// Usage: matrix_product [ROWS [INNER [REPEATS]]]     A is ROWS by INNER, and B is INNER by ROWS.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <toroid/shared.hpp>

using toroid::shared::Box;
using toroid::shared::Phase;
using Matrix = toroid::shared::Array<double, 2>;

namespace {

template <typename Visit>
void for_each_element(const Box& box, Visit visit) {
  for (int row = box[0].first; row < box[0].end; ++row) {
    for (int column = box[1].first; column < box[1].end; ++column) {
      visit(row, column);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rows = argc > 1 ? std::atoi(argv[1]) : 64;
  const int depth = argc > 2 ? std::atoi(argv[2]) : 64;
  const int repeats = argc > 3 ? std::atoi(argv[3]) : 20;
  const double start = MPI_Wtime();

  Matrix c{"C", {rows, rows}};
  Matrix a{"A", {rows, depth}, c.parts()};
  Matrix b{"B", {depth, rows}, c.parts()};
  const Box own = c.block();
  Phase fill{"fill", Box{}, {writes(a).anywhere_in(a.block()), writes(b).anywhere_in(b.block())}};
  Phase multiply{"multiply",
                 Box{own[0], own[1], {0, depth}},
                 {reads(a).along(0, 2), reads(b).along(2, 1), updates(c)}};

  for (int repeat = 0; repeat < repeats; ++repeat) {
    fill.run([&](const Box& /*part*/) {
      for_each_element(a.block(), [&](int row, int column) {
        a(row, column) = 1.0 / (1 + row + 2 * column + repeat);
      });
      for_each_element(b.block(),
                       [&](int row, int column) { b(row, column) = (row * column + repeat) % 11; });
    });
    multiply.run([&](const Box& part) {
      for_each_element(part, [&](int row, int column) {
        double sum = c(row, column);
        for (int inner = part[2].first; inner < part[2].end; ++inner) {
          sum += a(row, inner) * b(inner, column);
        }
        c(row, column) = sum;
      });
    });
  }
  double seconds = MPI_Wtime() - start;

  double total = 0;
  Phase{"sum", own, {reads(c)}}.run([&](const Box& part) {
    for_each_element(part,
                     [&](int row, int column) { total += c(row, column) * (row + 3 * column); });
  });
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    std::printf("checksum %a microseconds %.1f\n", total, seconds * 1e6);
  }
  return MPI_Finalize();
}
