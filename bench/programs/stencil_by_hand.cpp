// examples/stencil.cpp as an MPI programmer would write it: faces travel while the inside is
// computed. Usage: stencil_by_hand POINTS_ON_A_SIDE STEPS [silent]     The ranks must cut the cube
// evenly. `silent` leaves the messages out, which shows what share of the time they take.
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

using Triple = std::array<int, 3>;

/// A block with a layer of ghosts round it. Indices count from the ghosts.
struct Block {
  Triple size;
  std::vector<double> values =
      std::vector<double>(static_cast<std::size_t>(size[0] * size[1] * size[2]));

  double& operator()(int x, int y, int z) {
    return *(values.data() + ((x * size[1] + y) * size[2] + z));
  }
};

template <typename Visit>
void for_each_point(Triple first, Triple end, Visit visit) {
  for (int x = first[0]; x < end[0]; ++x) {
    for (int y = first[1]; y < end[1]; ++y) {
      for (int z = first[2]; z < end[2]; ++z) {
        visit(x, y, z);
      }
    }
  }
}

void relax(Block& from, Block& to, Triple first, Triple end) {
  for_each_point(first, end, [&](int x, int y, int z) {
    to(x, y, z) = (from(x - 1, y, z) + from(x + 1, y, z) + from(x, y - 1, z) + from(x, y + 1, z) +
                   from(x, y, z - 1) + from(x, y, z + 1)) *
                  (1.0 / 6);
  });
}

/// A face of a block, which a neighbour needs, and the ghosts beside it, which that neighbour has.
struct Side {
  Side(int neighbour, Triple size, std::size_t along, bool is_upper)
      : rank{neighbour},
        axis{along},
        end{size[0] - 1, size[1] - 1, size[2] - 1},
        face{is_upper ? size[axis] - 2 : 1},
        ghosts{is_upper ? size[axis] - 1 : 0} {}

  template <typename Visit>
  void for_each_in(int layer, Visit visit) const {
    Triple first{1, 1, 1};
    Triple last = end;
    first[axis] = layer;
    last[axis] = layer + 1;
    for_each_point(first, last, visit);
  }

  int rank;
  std::size_t axis;
  Triple end;
  int face, ghosts;
  int count = (end[0] - 1) * (end[1] - 1) * (end[2] - 1) / (end[axis] - 1);
  std::vector<double> sent = std::vector<double>(static_cast<std::size_t>(count));
  std::vector<double> received = sent;
};

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int side = std::atoi(argv[1]);
  const int steps = std::atoi(argv[2]);
  const bool silent = argc > 3;
  const double start = MPI_Wtime();

  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Triple parts{};
  MPI_Dims_create(ranks, 3, parts.data());
  const Triple strides{parts[1] * parts[2], parts[2], 1};
  const Triple size{side / parts[0] + 2, side / parts[1] + 2, side / parts[2] + 2};
  Triple origin{};
  Triple first{};
  Triple end{};
  Triple inside_first{};
  Triple inside_end{};
  std::vector<Side> sides;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const int place = rank / strides[axis] % parts[axis];
    origin[axis] = place * (size[axis] - 2) - 1;
    first[axis] = place == 0 ? 2 : 1;
    end[axis] = size[axis] - (place == parts[axis] - 1 ? 2 : 1);
    inside_first[axis] = 2;
    inside_end[axis] = size[axis] - 2;
    if (place != 0 && !silent) {
      sides.emplace_back(rank - strides[axis], size, axis, false);
    }
    if (place != parts[axis] - 1 && !silent) {
      sides.emplace_back(rank + strides[axis], size, axis, true);
    }
  }

  Block from{size};
  Block to{size};
  for_each_point(first, end, [&](int x, int y, int z) {
    from(x, y, z) = (x + origin[0] + 2 * (y + origin[1]) + 3 * (z + origin[2])) % 7;
  });
  std::vector<MPI_Request> requests(2 * sides.size());
  for (int step = 0; step < steps; ++step, std::swap(from, to)) {
    MPI_Request* request = requests.data();
    for (Side& each : sides) {
      MPI_Irecv(each.received.data(), each.count, MPI_DOUBLE, each.rank, 0, MPI_COMM_WORLD,
                request++);
    }
    for (Side& each : sides) {
      each.for_each_in(each.face, [&, next = each.sent.data()](int x, int y, int z) mutable {
        *next++ = from(x, y, z);
      });
      MPI_Isend(each.sent.data(), each.count, MPI_DOUBLE, each.rank, 0, MPI_COMM_WORLD, request++);
    }
    relax(from, to, inside_first, inside_end);
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    for (const Side& each : sides) {
      each.for_each_in(each.ghosts, [&, next = each.received.data()](int x, int y, int z) mutable {
        from(x, y, z) = *next++;
      });
    }
    Triple low = first;
    Triple high = end;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Triple slab_end = high;
      slab_end[axis] = inside_first[axis];
      relax(from, to, low, slab_end);
      low[axis] = inside_end[axis];
      relax(from, to, low, high);
      low[axis] = inside_first[axis];
      high[axis] = inside_end[axis];
    }
  }
  double seconds = MPI_Wtime() - start;

  double heat = 0;
  for_each_point(first, end, [&](int x, int y, int z) {
    heat += from(x, y, z) * (x + y + z + origin[0] + origin[1] + origin[2]);
  });
  MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) {
    std::printf("checksum %a microseconds %.1f\n", heat, seconds * 1e6);
  }
  return MPI_Finalize();
}
