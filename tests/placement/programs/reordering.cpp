// A reordered topology must still be the topology that was asked for.
#include <dcmf.h>

#include "support/mpi_on_rank.hpp"

using namespace toroid::test;

namespace {

/// On a grid of one rank fewer than there are, if that is even.
void grid() {
  const int size = all_ranks() / 2 * 2;
  const std::array sizes{size / 2, 2};
  const std::array wraps{1, 0};
  const MPI_Comm comm = result_of(MPI_Cart_create, world, 2, sizes.data(), wraps.data(), 1);
  RANK_CHECK((comm == MPI_COMM_NULL) == (own_rank() >= size));
  RANK_CHECK(result_of(MPI_Cart_map, world, 2, sizes.data(), wraps.data()) ==
             (comm != MPI_COMM_NULL ? rank_in(comm) : MPI_UNDEFINED));
  if (comm != MPI_COMM_NULL) {
    const int own = rank_in(comm);
    std::array heard{-1, -1, -1, -1};
    MPI_Neighbor_allgather(&own, 1, MPI_INT, heard.data(), 1, MPI_INT, comm);
    RANK_CHECK(heard == (std::array{(own + size - 2) % size, (own + 2) % size,
                                    own % 2 == 1 ? own - 1 : -1, own % 2 == 0 ? own + 1 : -1}));
  }
}

/// Each rank describes an edge to five further on, and one to itself.
void graph() {
  const int source = own_rank();
  const int degree = 2;
  const std::array ends{(source + 5) % all_ranks(), source};
  const std::array weights{100 + source, 0};
  const MPI_Comm comm = result_of(MPI_Dist_graph_create, world, 1, &source, &degree, ends.data(),
                                  weights.data(), MPI_INFO_NULL, 1);
  const int own = rank_in(comm);
  std::array<std::array<int, 2>, 4> found{};
  MPI_Dist_graph_neighbors(comm, 2, found[0].data(), found[1].data(), 2, found[2].data(),
                           found[3].data());
  RANK_CHECK(found[2] == (std::array{(own + 5) % all_ranks(), own}) && found[3][0] == 100 + own);
  std::array heard{-1, -1};
  MPI_Neighbor_allgather(&own, 1, MPI_INT, heard.data(), 1, MPI_INT, comm);
  RANK_CHECK(heard == found[0]);
}

void print_places() {
  DCMF_Messager_initialize();
  for (std::size_t rank = 0; rank < DCMF_Messager_size(); ++rank) {
    DCMF_NetworkCoord_t place{};
    std::size_t back = 0;
    DCMF_Messager_rank2network(rank, DCMF_TORUS_NETWORK, &place);
    RANK_CHECK(DCMF_Messager_network2rank(&place, &back, nullptr) == DCMF_SUCCESS && back == rank);
    if (own_rank() == 0) {
      toroid::hal::log("%zu%zu%zu%zu\n", place.torus.x, place.torus.y, place.torus.z,
                       place.torus.t);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv, {{"grid", grid}, {"graph", graph}, {"places", print_places}});
}
