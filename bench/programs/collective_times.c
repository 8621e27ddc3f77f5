/* Times MPI collectives one at a time, from a common start until the last rank returns.
 *
 *   collective_times [root=N] [without=N] [runs=N] NAME[:BYTES]...
 *
 * NAME is barrier, bcast, sum_int, sum_double, allgather or alltoall. `without` leaves a rank out
 * of the communicator. Of `runs` runs (2 unless given), the last is timed. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Trial {
  void *in, *out;
  int bytes, root;
  MPI_Comm comm;
};

static void barrier(const struct Trial* t) { MPI_Barrier(t->comm); }
static void bcast(const struct Trial* t) { MPI_Bcast(t->in, t->bytes, MPI_BYTE, t->root, t->comm); }
static void sum_int(const struct Trial* t) {
  MPI_Allreduce(t->in, t->out, t->bytes / 4, MPI_INT, MPI_SUM, t->comm);
}
static void sum_double(const struct Trial* t) {
  MPI_Allreduce(t->in, t->out, t->bytes / 8, MPI_DOUBLE, MPI_SUM, t->comm);
}
static void allgather(const struct Trial* t) {
  MPI_Allgather(t->in, t->bytes, MPI_BYTE, t->out, t->bytes, MPI_BYTE, t->comm);
}
static void alltoall(const struct Trial* t) {
  MPI_Alltoall(t->in, t->bytes, MPI_BYTE, t->out, t->bytes, MPI_BYTE, t->comm);
}

static const struct Collective {
  const char* name;
  void (*run)(const struct Trial*);
  int has_blocks;
} collectives[] = {{"barrier", barrier, 0},     {"bcast", bcast, 0},
                   {"sum_int", sum_int, 0},     {"sum_double", sum_double, 0},
                   {"allgather", allgather, 1}, {"alltoall", alltoall, 1}};

static double seconds_for(const struct Collective* collective, const struct Trial* trial) {
  double start = MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &start, 1, MPI_DOUBLE, MPI_MAX, trial->comm);
  start = 2 * (MPI_Wtime() - start) + start + 2e-6;
  MPI_Allreduce(MPI_IN_PLACE, &start, 1, MPI_DOUBLE, MPI_MAX, trial->comm);
  start += 10e-6;
  while (MPI_Wtime() < start) {
  }
  /* The last look at the clock ends a little after the start, and that is not the collective's. */
  double began = MPI_Wtime();
  collective->run(trial);
  double ended = MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &began, 1, MPI_DOUBLE, MPI_MIN, trial->comm);
  MPI_Allreduce(MPI_IN_PLACE, &ended, 1, MPI_DOUBLE, MPI_MAX, trial->comm);
  return ended - began;
}

static void measure(const struct Collective* collective, struct Trial trial, int runs) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(trial.comm, &rank);
  MPI_Comm_size(trial.comm, &size);
  const size_t room = (size_t)trial.bytes * (size_t)(collective->has_blocks ? size : 1) + 1;
  trial.in = calloc(room, 1);
  trial.out = calloc(room, 1);
  for (int index = 0; collective->run == sum_double && index < trial.bytes / 8; ++index) {
    ((double*)trial.in)[index] = (rank - index) / 3.0;
  }
  double seconds = 0;
  for (int run = 0; run < runs; ++run) {
    seconds = seconds_for(collective, &trial);
  }
  if (rank == 0) {
    printf("%-10s %9d B %5d ranks %11.2f us\n", collective->name, trial.bytes, size, seconds * 1e6);
  }
  free(trial.in);
  free(trial.out);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  struct Trial trial = {NULL, NULL, 0, 0, MPI_COMM_WORLD};
  int runs = 2;
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int index = 1; index < argc; ++index) {
    const char* const word = argv[index];
    const size_t length = strcspn(word, ":=");
    const int number = word[length] != '\0' ? (int)strtol(word + length + 1, NULL, 10) : 0;
    const struct Collective* chosen = NULL;
    for (size_t each = 0; each < sizeof collectives / sizeof *collectives; ++each) {
      if (strlen(collectives[each].name) == length &&
          strncmp(word, collectives[each].name, length) == 0) {
        chosen = &collectives[each];
      }
    }
    if (strncmp(word, "root=", length + 1) == 0) {
      trial.root = number;
    } else if (strncmp(word, "runs=", length + 1) == 0) {
      runs = number;
    } else if (strncmp(word, "without=", length + 1) == 0) {
      if (trial.comm != MPI_COMM_WORLD && trial.comm != MPI_COMM_NULL) {
        MPI_Comm_free(&trial.comm);
      }
      MPI_Comm_split(MPI_COMM_WORLD, rank == number ? MPI_UNDEFINED : 0, 0, &trial.comm);
    } else if (chosen == NULL) {
      fprintf(stderr, "collective_times: no collective or option is called %s\n", word);
      MPI_Abort(MPI_COMM_WORLD, 2);
    } else if (trial.comm != MPI_COMM_NULL) {
      trial.bytes = number;
      measure(chosen, trial, runs);
    }
  }
  return MPI_Finalize();
}
