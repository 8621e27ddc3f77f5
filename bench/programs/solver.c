/* The messages of a 3-D solver: six faces and a sum at each step, and a barrier at the end. It
 * checks everything that it receives, and is plain MPI, so that any simulator can run it. Usage:
 * solver XxYxZ FACE_BYTES STEPS */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { faces = 6 };

static int neighbour(int rank, const int size[3], int face) {
  const int axis = face / 2;
  const int stride = axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1];
  const int here = rank / stride % size[axis];
  const int there = (here + (face % 2 == 0 ? 1 : size[axis] - 1)) % size[axis];
  return rank + (there - here) * stride;
}

static double value_of(int rank, int step, int face, int cell) {
  return rank * 1e6 + step * 1e4 + face * 1e3 + cell;
}

/* Returns how many cells came wrong. */
static int exchange(int rank, const int size[3], int step, int cells, double* out, double* in) {
  MPI_Request requests[2 * faces];
  for (int face = 0; face < faces; ++face) {
    MPI_Irecv(in + (size_t)(face * cells), cells, MPI_DOUBLE, neighbour(rank, size, face ^ 1), face,
              MPI_COMM_WORLD, &requests[face]);
  }
  for (int face = 0; face < faces; ++face) {
    for (int cell = 0; cell < cells; ++cell) {
      out[face * cells + cell] = value_of(rank, step, face, cell);
    }
    MPI_Isend(out + (size_t)(face * cells), cells, MPI_DOUBLE, neighbour(rank, size, face), face,
              MPI_COMM_WORLD, &requests[faces + face]);
  }
  MPI_Waitall(2 * faces, requests, MPI_STATUSES_IGNORE);

  int wrong = 0;
  for (int face = 0; face < faces; ++face) {
    const int sender = neighbour(rank, size, face ^ 1);
    for (int cell = 0; cell < cells; ++cell) {
      wrong += in[face * cells + cell] != value_of(sender, step, face, cell);
    }
  }
  return wrong;
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int size[3] = {0};
  if (argc != 4 || sscanf(argv[1], "%dx%dx%d", &size[0], &size[1], &size[2]) != 3 ||
      size[0] * size[1] * size[2] != ranks) {
    fprintf(stderr, "usage: solver XxYxZ FACE_BYTES STEPS, with a rank for each place\n");
    MPI_Abort(MPI_COMM_WORLD, 2);
    return 2;
  }
  const int cells = atoi(argv[2]) / (int)sizeof(double);
  const int steps = atoi(argv[3]);
  double* const out = calloc((size_t)(2 * faces * cells) + 1, sizeof(double));

  int wrong = 0;
  const double start = MPI_Wtime();
  for (int step = 0; step < steps; ++step) {
    wrong += exchange(rank, size, step, cells, out, out + (size_t)(faces * cells));
    const double own = rank + step;
    double sum = 0;
    MPI_Allreduce(&own, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    wrong += sum != ranks * (step + (ranks - 1) / 2.0);
  }
  MPI_Barrier(MPI_COMM_WORLD);

  if (wrong != 0) {
    fprintf(stderr, "rank %d: %d wrong values\n", rank, wrong);
  } else if (rank == 0) {
    printf("%d ranks, %d steps of %.2f us\n", ranks, steps, (MPI_Wtime() - start) / steps * 1e6);
  }
  free(out);
  MPI_Finalize();
  return wrong != 0;
}
