/* Heat spreading round a ring of cells, cut into one strip for each rank. Each step swaps the
 * strips' ends with the neighbours. Rank 0 then solves the same problem alone, and compares.
 *
 *   toroid-cc -O2 heat.c -o heat && toroid run --shape 4x4x4 ./heat [STEPS]
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { cells_per_rank = 64 };

/* Cells 1 to `count` are a strip's own. Cells 0 and `count` + 1 are copies of its neighbours'. */
static double* new_strip(int first_cell, int count) {
  double* strip = calloc((size_t)count + 2, sizeof(double));
  for (int cell = 0; cell < count; ++cell) {
    strip[cell + 1] = (first_cell + cell) * 37 % 101;
  }
  return strip;
}

static void diffuse(double* strip, int count) {
  double left = strip[0];
  for (int cell = 1; cell <= count; ++cell) {
    const double here = strip[cell];
    strip[cell] = 0.5 * here + 0.25 * (left + strip[cell + 1]);
    left = here;
  }
}

static int count_wrong_cells(const double* result, int cells, int steps) {
  double* ring = new_strip(0, cells);
  for (int step = 0; step < steps; ++step) {
    ring[0] = ring[cells];
    ring[cells + 1] = ring[1];
    diffuse(ring, cells);
  }
  int wrong = 0;
  for (int cell = 0; cell < cells; ++cell) {
    wrong += result[cell] != ring[cell + 1];
  }
  free(ring);
  return wrong;
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int steps = argc > 1 ? atoi(argv[1]) : 100;
  const int left = (rank + ranks - 1) % ranks;
  const int right = (rank + 1) % ranks;

  double* strip = new_strip(rank * cells_per_rank, cells_per_rank);
  const double start = MPI_Wtime();
  for (int step = 0; step < steps; ++step) {
    MPI_Sendrecv(&strip[1], 1, MPI_DOUBLE, left, 0, &strip[cells_per_rank + 1], 1, MPI_DOUBLE,
                 right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&strip[cells_per_rank], 1, MPI_DOUBLE, right, 1, &strip[0], 1, MPI_DOUBLE, left, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    diffuse(strip, cells_per_rank);
  }
  /* Or ranks that finish early would hold rank 0 up with their results. */
  MPI_Barrier(MPI_COMM_WORLD);
  const double seconds = MPI_Wtime() - start;

  const int cells = ranks * cells_per_rank;
  double* result = rank == 0 ? calloc((size_t)cells, sizeof(double)) : NULL;
  MPI_Gather(&strip[1], cells_per_rank, MPI_DOUBLE, result, cells_per_rank, MPI_DOUBLE, 0,
             MPI_COMM_WORLD);
  int wrong = 0;
  if (rank == 0) {
    wrong = count_wrong_cells(result, cells, steps);
    printf("%d steps on %d ranks took %.1f us of simulated time\n", steps, ranks, seconds * 1e6);
    printf("%d of %d cells match the serial solution\n", cells - wrong, cells);
  }
  free(result);
  free(strip);
  MPI_Finalize();
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
