// examples/matrix_product.cpp as an MPI programmer would write it: every block that a rank needs is
// on its way at once, and each pair is multiplied as soon as it is there.
// Usage: matrix_product_by_hand ROWS INNER REPEATS [silent]     The ranks must be a square that
// cuts it evenly. `silent` leaves the messages out, which shows what share of the time they take.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

template <typename Visit>
void for_each_element(int rows, int columns, Visit visit) {
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      visit(row, column);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rows = std::atoi(argv[1]);
  const int whole_depth = std::atoi(argv[2]);
  const int repeats = std::atoi(argv[3]);
  const bool silent = argc > 4;
  const double start = MPI_Wtime();

  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int parts = 1;
  while (parts * parts < ranks) {
    ++parts;
  }
  const int length = rows / parts;
  const int depth = whole_depth / parts;
  const int area = length * depth;
  const int down = rank / parts;
  const int across = rank % parts;
  std::vector<double> memory(static_cast<std::size_t>(2 * parts * area + length * length));
  double* const a = memory.data();
  double* const b = a + parts * area;
  double* const c = b + parts * area;
  std::vector<MPI_Request> handles(static_cast<std::size_t>(4 * parts), MPI_REQUEST_NULL);
  MPI_Request* const receives = handles.data();
  MPI_Request* const sends = receives + 2 * parts;

  for (int repeat = 0; repeat < repeats; ++repeat) {
    for_each_element(length, depth, [&](int row, int column) {
      a[across * area + row * depth + column] =
          1.0 / (1 + down * length + row + 2 * (across * depth + column) + repeat);
    });
    for_each_element(depth, length, [&](int row, int column) {
      b[down * area + row * length + column] =
          ((down * depth + row) * (across * length + column) + repeat) % 11;
    });
    for (int part = 0; part < parts && !silent; ++part) {
      if (part != across) {
        MPI_Irecv(a + part * area, area, MPI_DOUBLE, down * parts + part, 0, MPI_COMM_WORLD,
                  &receives[2 * part]);
        MPI_Isend(a + across * area, area, MPI_DOUBLE, down * parts + part, 0, MPI_COMM_WORLD,
                  &sends[2 * part]);
      }
      if (part != down) {
        MPI_Irecv(b + part * area, area, MPI_DOUBLE, part * parts + across, 0, MPI_COMM_WORLD,
                  &receives[2 * part + 1]);
        MPI_Isend(b + down * area, area, MPI_DOUBLE, part * parts + across, 0, MPI_COMM_WORLD,
                  &sends[2 * part + 1]);
      }
    }
    for (int part = 0; part < parts; ++part) {
      MPI_Waitall(2, &receives[2 * part], MPI_STATUSES_IGNORE);
      for_each_element(length, length, [&](int row, int column) {
        double sum = c[row * length + column];
        for (int inner = 0; inner < depth; ++inner) {
          sum += a[part * area + row * depth + inner] * b[part * area + inner * length + column];
        }
        c[row * length + column] = sum;
      });
    }
    MPI_Waitall(2 * parts, sends, MPI_STATUSES_IGNORE);
  }
  double seconds = MPI_Wtime() - start;

  double total = 0;
  for_each_element(length, length, [&](int row, int column) {
    total += c[row * length + column] * (down * length + row + 3 * (across * length + column));
  });
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) {
    std::printf("checksum %a microseconds %.1f\n", total, seconds * 1e6);
  }
  return MPI_Finalize();
}
