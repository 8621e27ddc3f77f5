// Cartesian topologies. Ranks run through the grid with its last axis varying fastest.
#include "mpi/collectives/checking.hpp"
#include "mpi/groups/agreement.hpp"
#include "mpi/topologies/reordering.hpp"
#include "mpi/topologies/topology.hpp"

namespace toroid::mpi {
namespace {

int stride_of(const Topology& grid, std::size_t axis) {
  int stride = 1;
  for (std::size_t later = axis + 1; later < grid.sizes.size(); ++later) {
    stride *= grid.sizes[later];
  }
  return stride;
}

int coordinate(const Topology& grid, int rank, std::size_t axis) {
  return rank / stride_of(grid, axis) % grid.sizes[axis];
}

/// Negative if it is past the end of an axis that does not wrap.
int wrapped(const Topology& grid, std::size_t axis, long long place) {
  const int size = grid.sizes[axis];
  if (grid.periods[axis] == 0 && (place < 0 || place >= size)) {
    return -1;
  }
  return static_cast<int>((place % size + size) % size);
}

int neighbour(const Topology& grid, int rank, std::size_t axis, long long steps) {
  const int from = coordinate(grid, rank, axis);
  const int to = wrapped(grid, axis, from + steps);
  return to < 0 ? MPI_PROC_NULL : rank + (to - from) * stride_of(grid, axis);
}

Topology* make_grid(std::span<const int> sizes, std::span<const int> periods, int rank) {
  auto* const grid = new Topology;
  grid->kind = MPI_CART;
  grid->sizes = Array<int>{sizes};
  grid->periods = Array<int>{periods};
  grid->sources = Array<int>{2 * sizes.size()};
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    grid->periods[axis] = periods[axis] != 0 ? 1 : 0;
    grid->sources[2 * axis] = neighbour(*grid, rank, axis, -1);
    grid->sources[2 * axis + 1] = neighbour(*grid, rank, axis, 1);
  }
  grid->destinations = Array<int>{std::span<const int>{grid->sources}};
  return grid;
}

/// Each rank sends as much to each of its neighbours.
Array<torus::Flow> flows_of(const Topology& grid, std::uint32_t places) {
  const Array<torus::Flow> flows{2 * grid.sizes.size() * places};
  std::size_t count = 0;
  for (int rank = 0; rank < as_int(places); ++rank) {
    for (std::size_t axis = 0; axis < grid.sizes.size(); ++axis) {
      if (const int next = neighbour(grid, rank, axis, 1); next != MPI_PROC_NULL && next != rank) {
        flows[count++] = {as_count(rank), as_count(next), 1};
        flows[count++] = {as_count(next), as_count(rank), 1};
      }
    }
  }
  return Array<torus::Flow>{std::span<const torus::Flow>{flows.first(count)}};
}

/// Nothing if it has too many axes to fold.
std::optional<torus::Grid> to_fold(const Topology& grid) {
  torus::Grid folded;
  std::size_t line = 0;
  for (std::size_t axis = 0; axis < grid.sizes.size(); ++axis) {
    if (grid.sizes[axis] != 1) {
      if (line == torus::Grid::most_axes) {
        return std::nullopt;
      }
      folded.sizes[line] = as_count(grid.sizes[axis]);
      folded.wraps[line++] = grid.periods[axis] != 0;
    }
  }
  return folded;
}

std::uint32_t places_in(Call& call, std::span<const int> sizes, const Communicator& comm) {
  std::uint64_t places = 1;
  for (const int size : sizes) {
    call.require(size > 0, MPI_ERR_DIMS, "a size in dims", size, "1 or more");
    places *= as_count(size);
    call.require(places <= comm.members().size, MPI_ERR_DIMS,
                 "the grid has more places than comm has ranks");
  }
  return static_cast<std::uint32_t>(places);
}

void give_coordinates(Call& call, const Topology& grid, int rank, int room, int* to) {
  const Array<int> coordinates{grid.sizes.size()};
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
    coordinates[axis] = coordinate(grid, rank, axis);
  }
  give_numbers(call, coordinates, room, to, "coords");
}

}  // namespace

extern "C" {

int MPI_Cart_create(MPI_Comm comm_old, int ndims, const int* dims, const int* periods, int reorder,
                    MPI_Comm* comm_cart) {
  Call call{"MPI_Cart_create"};
  Communicator& parent = call.intracommunicator(comm_old);
  const auto sizes = call.array(dims, call.count(ndims, "ndims"), "dims");
  const auto wraps = call.array(periods, sizes.size(), "periods");
  const std::uint32_t places = places_in(call, sizes, parent);
  Ref<Topology> grid = call.failed() ? nullptr : make_grid(sizes, wraps, parent.self);
  std::optional<int> rank;
  if (reorder != 0 && grid) {
    rank = reordered_rank(call, parent, places, flows_of(*grid, parent.self == 0 ? places : 0),
                          to_fold(*grid));
    grid = make_grid(sizes, wraps, *rank);
  }
  return give_with_topology(call, parent, places, grid.get(), comm_cart, rank);
}

int MPI_Cart_map(MPI_Comm comm, int ndims, const int* dims, const int* periods, int* newrank) {
  Call call{"MPI_Cart_map"};
  const Communicator& parent = call.intracommunicator(comm);
  const auto sizes = call.array(dims, call.count(ndims, "ndims"), "dims");
  const auto wraps = call.array(periods, sizes.size(), "periods");
  const std::uint32_t places = places_in(call, sizes, parent);
  if (call.failed()) {
    return call.result();
  }
  const Ref<Topology> grid = make_grid(sizes, wraps, 0);
  return call.give(newrank, "newrank",
                   mapped_rank(parent, places, flows_of(*grid, places), to_fold(*grid)));
}

int MPI_Cart_sub(MPI_Comm comm, const int* remain_dims, MPI_Comm* newcomm) {
  Call call{"MPI_Cart_sub"};
  Communicator& parent = call.communicator(comm);
  const Topology* const grid = topology_of(call, parent, MPI_CART);
  const auto remains =
      call.array(remain_dims, grid != nullptr ? grid->sizes.size() : 0, "remain_dims");
  if (call.failed()) {
    return call.result();
  }
  const Array<int> sizes{remains.size()};
  const Array<int> periods{remains.size()};
  std::size_t kept = 0;
  int colour = 0;
  for (std::size_t axis = 0; axis < remains.size(); ++axis) {
    if (remains[axis] != 0) {
      sizes[kept] = grid->sizes[axis];
      periods[kept++] = grid->periods[axis];
    } else {
      colour = colour * grid->sizes[axis] + coordinate(*grid, parent.self, axis);
    }
  }
  compare_calls(call, parent, {}, true);
  const Ref<Communicator> child = split(call, parent, colour, parent.self);
  child->topology = make_grid(sizes.first(kept), periods.first(kept), child->self);
  return call.give_handle(newcomm, "newcomm", call.library().communicators, child.get());
}

int MPI_Cartdim_get(MPI_Comm comm, int* ndims) {
  Call call{"MPI_Cartdim_get"};
  const Topology* const grid = topology_of(call, call.communicator(comm), MPI_CART);
  return grid != nullptr ? call.give(ndims, "ndims", grid->sizes.size()) : call.result();
}

int MPI_Cart_get(MPI_Comm comm, int maxdims, int* dims, int* periods, int* coords) {
  Call call{"MPI_Cart_get"};
  const Communicator& object = call.communicator(comm);
  if (const Topology* const grid = topology_of(call, object, MPI_CART)) {
    give_numbers(call, grid->sizes, maxdims, dims, "dims");
    give_numbers(call, grid->periods, maxdims, periods, "periods");
    give_coordinates(call, *grid, object.self, maxdims, coords);
  }
  return call.result();
}

int MPI_Cart_coords(MPI_Comm comm, int rank, int maxdims, int* coords) {
  Call call{"MPI_Cart_coords"};
  const Communicator& object = call.communicator(comm);
  call.member(object.members(), rank, "rank");
  if (const Topology* const grid = topology_of(call, object, MPI_CART)) {
    give_coordinates(call, *grid, rank, maxdims, coords);
  }
  return call.result();
}

int MPI_Cart_rank(MPI_Comm comm, const int* coords, int* rank) {
  Call call{"MPI_Cart_rank"};
  const Topology* const grid = topology_of(call, call.communicator(comm), MPI_CART);
  const auto given = call.array(coords, grid != nullptr ? grid->sizes.size() : 0, "coords");
  int found = 0;
  for (std::size_t axis = 0; axis < given.size(); ++axis) {
    const int place = wrapped(*grid, axis, given[axis]);
    call.require(place >= 0, MPI_ERR_ARG, "a coordinate", given[axis],
                 "on its axis, which does not wrap");
    found = found * grid->sizes[axis] + place;
  }
  return call.give(rank, "rank", found);
}

int MPI_Cart_shift(MPI_Comm comm, int direction, int disp, int* rank_source, int* rank_dest) {
  Call call{"MPI_Cart_shift"};
  const Communicator& object = call.communicator(comm);
  const Topology* const grid = topology_of(call, object, MPI_CART);
  if (grid != nullptr && call.require(as_count(direction) < grid->sizes.size(), MPI_ERR_DIMS,
                                      "direction", direction, "an axis of the grid")) {
    call.give(rank_source, "rank_source",
              neighbour(*grid, object.self, as_count(direction), -static_cast<long long>(disp)));
    call.give(rank_dest, "rank_dest", neighbour(*grid, object.self, as_count(direction), disp));
  }
  return call.result();
}

}  // extern "C"
}  // namespace toroid::mpi
