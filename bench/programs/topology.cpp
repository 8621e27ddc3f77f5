// How place decides the time of messages, collectives and halo exchanges. It prints microseconds.
// Usage: topology halo AxBxC plain|reorder|graph [open]   16 KiB faces on a periodic or open grid
//        topology pair RANK BYTES                         half a ping-pong with rank 0
//        topology alltoall AxBxC AXES BYTES               on each part of the grid that spans AXES,
//        as in 1 or 02
#include <mpi.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace {

constexpr MPI_Comm world = MPI_COMM_WORLD;

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

/// The slowest rank's mean, after one turn to warm up.
template <typename Step>
double seconds_for(int turns, Step step) {
  step();
  MPI_Barrier(world);
  const double start = MPI_Wtime();
  for (int turn = 0; turn < turns; ++turn) {
    step();
  }
  double seconds = (MPI_Wtime() - start) / turns;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, world);
  return seconds;
}

MPI_Comm grid_of(const char* shape, bool wraps, bool reorder) {
  std::array<int, 3> sizes{};
  if (std::sscanf(shape, "%dx%dx%d", &sizes[0], &sizes[1], &sizes[2]) != 3) {
    MPI_Abort(world, 2);
  }
  std::array<int, 3> periods{};
  periods.fill(wraps ? 1 : 0);
  MPI_Comm grid = MPI_COMM_NULL;
  MPI_Cart_create(world, 3, sizes.data(), periods.data(), reorder ? 1 : 0, &grid);
  return grid;
}

/// The same neighbours, described as a graph that MPI may reorder.
MPI_Comm graph_of(MPI_Comm grid) {
  std::vector<int> neighbours;
  for (int axis = 0; axis < 3; ++axis) {
    std::array<int, 2> pair{};
    MPI_Cart_shift(grid, axis, 1, &pair[0], &pair[1]);
    for (const int rank : pair) {
      if (rank != MPI_PROC_NULL) {
        neighbours.push_back(rank);
      }
    }
  }
  const int rank = rank_in(grid);
  const int degree = static_cast<int>(neighbours.size());
  MPI_Comm graph = MPI_COMM_NULL;
  MPI_Dist_graph_create(grid, 1, &rank, &degree, neighbours.data(), MPI_UNWEIGHTED, MPI_INFO_NULL,
                        1, &graph);
  return graph;
}

double halo(const char* shape, std::string_view order, bool wraps) {
  constexpr int face = 16384;
  const MPI_Comm grid = grid_of(shape, wraps, order == "reorder");
  const MPI_Comm comm = order == "graph" ? graph_of(grid) : grid;
  std::vector<char> outgoing(6 * face);
  std::vector<char> incoming(6 * face);
  return seconds_for(2, [&] {
    MPI_Neighbor_alltoall(outgoing.data(), face, MPI_CHAR, incoming.data(), face, MPI_CHAR, comm);
  });
}

double pair(int other, int bytes) {
  const int rank = rank_in(world);
  const bool takes_part = rank == 0 || rank == other;
  std::vector<char> buffer(static_cast<std::size_t>(takes_part ? bytes : 0));
  const auto ping_pong = [&] {
    for (int half = 0; half < 2 && takes_part; ++half) {
      if ((rank == 0) == (half == 0)) {
        MPI_Send(buffer.data(), bytes, MPI_CHAR, other - rank, 0, world);
      } else {
        MPI_Recv(buffer.data(), bytes, MPI_CHAR, other - rank, 0, world, MPI_STATUS_IGNORE);
      }
    }
  };
  return seconds_for(bytes < 4096 ? 100 : 2, ping_pong) / 2;
}

double alltoall(const char* shape, std::string_view axes, int bytes) {
  std::array<int, 3> spans{};
  for (const char axis : axes) {
    spans.at(static_cast<std::size_t>(axis - '0')) = 1;
  }
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Cart_sub(grid_of(shape, true, false), spans.data(), &part);
  int size = 0;
  MPI_Comm_size(part, &size);
  std::vector<char> outgoing(static_cast<std::size_t>(size * bytes));
  std::vector<char> incoming = outgoing;
  return seconds_for(1, [&] {
    MPI_Alltoall(outgoing.data(), bytes, MPI_CHAR, incoming.data(), bytes, MPI_CHAR, part);
  });
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const std::string_view study = argc > 3 ? argv[1] : "";
  double seconds = 0;
  if (study == "halo") {
    seconds = halo(argv[2], argv[3], argc == 4);
  } else if (study == "pair") {
    seconds = pair(std::atoi(argv[2]), std::atoi(argv[3]));
  } else if (study == "alltoall" && argc == 5) {
    seconds = alltoall(argv[2], argv[3], std::atoi(argv[4]));
  } else {
    std::fputs("topology: the head of its source says how to run it\n", stderr);
    MPI_Abort(world, 2);
  }
  if (rank_in(world) == 0) {
    std::printf("%.2f\n", seconds * 1e6);
  }
  return MPI_Finalize();
}
