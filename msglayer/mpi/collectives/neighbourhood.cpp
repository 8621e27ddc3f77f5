// Collectives among the neighbours that a topology gives each rank.
#include "mpi/collectives/planning/shares.hpp"

namespace toroid::mpi {
namespace {

int exchange(const Form& form, const Shares& outgoing, const Shares& incoming, MPI_Comm comm) {
  CollectiveCall call{form, comm};
  const Topology* const topology = call.comm.topology.get();
  if (!call.require(topology != nullptr, MPI_ERR_TOPOLOGY, "comm has no topology")) {
    return call.result();
  }
  outgoing.check(call, topology->destinations.size());
  incoming.check(call, topology->sources.size());
  if (!call.begin({})) {
    return call.result();
  }
  for (std::size_t turn = 0; turn < topology->sources.size(); ++turn) {
    // On a short ring both neighbours are one rank, and what it sent downwards first is from above.
    const std::size_t index = topology->kind == MPI_CART ? turn ^ 1 : turn;
    if (topology->sources[index] != MPI_PROC_NULL) {
      call.work->receive(as_count(topology->sources[index]), incoming.at(call, index));
    }
  }
  for (std::size_t index = 0; index < topology->destinations.size(); ++index) {
    if (topology->destinations[index] != MPI_PROC_NULL) {
      call.work->send(as_count(topology->destinations[index]), outgoing.at(call, index));
    }
  }
  return call.end();
}

}  // namespace

extern "C" {

int MPI_Neighbor_allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                           int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return exchange(blocking("MPI_Neighbor_allgather"), Shares::same({sendbuf, sendcount, sendtype}),
                  Shares::equal(recvbuf, recvcount, recvtype), comm);
}

int MPI_Ineighbor_allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                            void* recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                            MPI_Request* request) {
  return exchange(non_blocking("MPI_Ineighbor_allgather", request),
                  Shares::same({sendbuf, sendcount, sendtype}),
                  Shares::equal(recvbuf, recvcount, recvtype), comm);
}

int MPI_Neighbor_allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                            void* recvbuf, const int* recvcounts, const int* displs,
                            MPI_Datatype recvtype, MPI_Comm comm) {
  return exchange(blocking("MPI_Neighbor_allgatherv"), Shares::same({sendbuf, sendcount, sendtype}),
                  Shares::varying(recvbuf, recvcounts, displs, recvtype), comm);
}

int MPI_Ineighbor_allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                             void* recvbuf, const int* recvcounts, const int* displs,
                             MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return exchange(non_blocking("MPI_Ineighbor_allgatherv", request),
                  Shares::same({sendbuf, sendcount, sendtype}),
                  Shares::varying(recvbuf, recvcounts, displs, recvtype), comm);
}

int MPI_Neighbor_alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                          int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return exchange(blocking("MPI_Neighbor_alltoall"), Shares::equal(sendbuf, sendcount, sendtype),
                  Shares::equal(recvbuf, recvcount, recvtype), comm);
}

int MPI_Ineighbor_alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                           int recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                           MPI_Request* request) {
  return exchange(non_blocking("MPI_Ineighbor_alltoall", request),
                  Shares::equal(sendbuf, sendcount, sendtype),
                  Shares::equal(recvbuf, recvcount, recvtype), comm);
}

int MPI_Neighbor_alltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls,
                           MPI_Datatype sendtype, void* recvbuf, const int* recvcounts,
                           const int* rdispls, MPI_Datatype recvtype, MPI_Comm comm) {
  return exchange(blocking("MPI_Neighbor_alltoallv"),
                  Shares::varying(sendbuf, sendcounts, sdispls, sendtype),
                  Shares::varying(recvbuf, recvcounts, rdispls, recvtype), comm);
}

int MPI_Ineighbor_alltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls,
                            MPI_Datatype sendtype, void* recvbuf, const int* recvcounts,
                            const int* rdispls, MPI_Datatype recvtype, MPI_Comm comm,
                            MPI_Request* request) {
  return exchange(non_blocking("MPI_Ineighbor_alltoallv", request),
                  Shares::varying(sendbuf, sendcounts, sdispls, sendtype),
                  Shares::varying(recvbuf, recvcounts, rdispls, recvtype), comm);
}

int MPI_Neighbor_alltoallw(const void* sendbuf, const int* sendcounts, const MPI_Aint* sdispls,
                           const MPI_Datatype* sendtypes, void* recvbuf, const int* recvcounts,
                           const MPI_Aint* rdispls, const MPI_Datatype* recvtypes, MPI_Comm comm) {
  return exchange(blocking("MPI_Neighbor_alltoallw"),
                  Shares::mixed(sendbuf, sendcounts, nullptr, sdispls, sendtypes),
                  Shares::mixed(recvbuf, recvcounts, nullptr, rdispls, recvtypes), comm);
}

int MPI_Ineighbor_alltoallw(const void* sendbuf, const int* sendcounts, const MPI_Aint* sdispls,
                            const MPI_Datatype* sendtypes, void* recvbuf, const int* recvcounts,
                            const MPI_Aint* rdispls, const MPI_Datatype* recvtypes, MPI_Comm comm,
                            MPI_Request* request) {
  return exchange(non_blocking("MPI_Ineighbor_alltoallw", request),
                  Shares::mixed(sendbuf, sendcounts, nullptr, sdispls, sendtypes),
                  Shares::mixed(recvbuf, recvcounts, nullptr, rdispls, recvtypes), comm);
}

}  // extern "C"
}  // namespace toroid::mpi
