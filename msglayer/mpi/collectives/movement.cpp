// The collectives that only move data. Across an intercommunicator they are direct exchanges.
#include "mpi/base/quick_call.hpp"
#include "mpi/collectives/planning/shares.hpp"

namespace toroid::mpi {
namespace {

using Flow = msg::Star::Flow;
using Use = Shares::Use;

/// Each member starts with a different peer, so that they do not all send to the same one at once.
void send_each(CollectiveCall& call, const Shares& shares) {
  for (std::uint32_t step = 0; step < call.comm.peers.size; ++step) {
    const std::uint32_t peer = call.comm.peers.after(as_count(call.comm.self), step);
    call.work->send(peer, shares.at(call, peer));
  }
}

void receive_each(CollectiveCall& call, const Shares& shares) {
  for (std::uint32_t peer = 0; peer < call.comm.peers.size; ++peer) {
    call.work->receive(peer, shares.at(call, peer));
  }
}

/// Empty where the argument is to be ignored.
Data data_if(bool significant, Call& call, const Buffer& buffer) {
  return significant ? buffer.data(call) : Data::packed(nullptr, 0);
}

[[gnu::noinline]] int barrier(const Form& form, MPI_Comm comm) {
  CollectiveCall call{form, comm};
  if (!call.begin({})) {
    return call.result();
  }
  if (call.comm.is_inter()) {
    call.work->spread(Data::packed(nullptr, 0), Data::packed(nullptr, 0));
  }
  call.work->team_step().barrier();
  return call.end();
}

[[gnu::noinline]] int bcast(const Form& form, const Buffer& buffer, int root, MPI_Comm comm) {
  CollectiveCall call{form, comm};
  const Role role = call.role(root);
  const Data data = data_if(role != Role::bystander, call, buffer);
  if (!call.begin({.root = root, .bytes = static_cast<long long>(data.bytes)})) {
    return call.result();
  }
  Work& work = *call.work;
  if (!call.comm.is_inter() && !data.is_run && Work::is_long(data.bytes)) {
    msg::Packer& packer = *work.cargo(data).packer;
    work.team_step().broadcast_packed(as_count(root), packer, data.bytes);
  } else if (!call.comm.is_inter()) {
    std::byte* const bytes = role == Role::root ? work.input(data) : work.output(data);
    work.team_step().broadcast(as_count(root), bytes, data.bytes);
  } else if (role == Role::root) {
    send_each(call, Shares::same(buffer));
  } else if (role == Role::other) {
    work.receive(as_count(root), data);
  }
  return call.end();
}

int gather_or_scatter(const Form& form, Flow flow, const Buffer& buffer, const Shares& all,
                      int root, MPI_Comm comm) {
  CollectiveCall call{form, comm};
  const Role role = call.role(root);
  const bool has_own = role == Role::other || !(call.comm.is_inter() || buffer.is_in_place());
  const Data own = data_if(has_own, call, buffer);
  all.check(call, role == Role::root ? call.comm.peers.size : 0);
  const long long bytes =
      role == Role::root ? all.bytes_each(call) : static_cast<long long>(own.bytes);
  if (!call.begin({.root = root, .bytes = all.is_equal() ? bytes : Signature::unsaid})) {
    return call.result();
  }
  Work& work = *call.work;
  const bool gathers = flow == Flow::to_root;
  if (call.comm.is_inter()) {
    if (role == Role::root) {
      gathers ? receive_each(call, all) : send_each(call, all);
    } else if (role == Role::other) {
      gathers ? work.send(as_count(root), own) : work.receive(as_count(root), own);
    }
  } else if (role == Role::root) {
    const Use gathering = has_own ? Use::written : Use::both;
    const msg::Blocks blocks = all.blocks(call, gathers ? gathering : Use::read);
    if (has_own) {
      const Data block = all.block_at(call, blocks, as_count(root));
      gathers ? call.copy(own, block) : call.copy(block, own);
    }
    work.team_step().gather_or_scatter(flow, as_count(root), blocks, {});
  } else {
    const msg::Cargo cargo = work.cargo(own);
    work.team_step().gather_or_scatter(flow, as_count(root), {}, cargo);
  }
  return call.end();
}

int gather(const Form& form, const Buffer& buffer, const Shares& all, int root, MPI_Comm comm) {
  return gather_or_scatter(form, Flow::to_root, buffer, all, root, comm);
}

int scatter(const Form& form, const Shares& all, const Buffer& buffer, int root, MPI_Comm comm) {
  return gather_or_scatter(form, Flow::from_root, buffer, all, root, comm);
}

int allgather(const Form& form, const Buffer& buffer, const Shares& all, MPI_Comm comm) {
  CollectiveCall call{form, comm};
  const bool in_place = buffer.is_in_place() && !call.comm.is_inter();
  const Data own = data_if(!in_place, call, buffer);
  all.check(call, call.comm.peers.size);
  if (!call.begin({.bytes = all.bytes_each(call)})) {
    return call.result();
  }
  if (call.comm.is_inter()) {
    receive_each(call, all);
    send_each(call, Shares::same(buffer));
  } else {
    const msg::Blocks blocks =
        all.blocks(call, in_place ? Use::both : Use::written, Shares::Layout::for_allgather);
    call.copy(own, all.block_at(call, blocks, as_count(call.comm.self)));
    call.work->team_step().allgather(blocks);
  }
  return call.end();
}

int alltoall(const Form& form, const Shares& outgoing, const Shares& incoming, MPI_Comm comm) {
  CollectiveCall call{form, comm};
  const bool in_place = outgoing.is_in_place() && !call.comm.is_inter();
  const std::uint32_t peers = call.comm.peers.size;
  outgoing.check(call, in_place ? 0 : peers);
  incoming.check(call, peers);
  if (!call.begin({.bytes = incoming.bytes_each(call)})) {
    return call.result();
  }
  Work& work = *call.work;
  if (in_place && incoming.is_mixed()) {
    receive_each(call, incoming);
    for (std::uint32_t peer = 0; peer < peers; ++peer) {
      const Data share = incoming.at(call, peer);
      const Data copy = Data::packed(work.scratch(share.bytes), share.bytes);
      share.copy_to(copy);
      work.send(peer, copy);
    }
  } else if (call.comm.is_inter() || incoming.is_mixed()) {
    receive_each(call, incoming);
    send_each(call, outgoing);
  } else if (in_place) {
    const msg::Blocks blocks = incoming.blocks(call, Use::both);
    work.team_step().alltoall_in_place(blocks);
  } else {
    const msg::Blocks from = outgoing.blocks(call, Use::read);
    const msg::Blocks to = incoming.blocks(call, Use::written);
    call.copy(outgoing.block_at(call, from, as_count(call.comm.self)),
              incoming.block_at(call, to, as_count(call.comm.self)));
    work.team_step().alltoall(from, to);
  }
  return call.end();
}

}  // namespace

extern "C" {

int MPI_Barrier(MPI_Comm comm) {
  QuickCall call;
  if (!call.finds(comm) || !call.comm->is_ordinary) [[unlikely]] {
    return barrier(blocking("MPI_Barrier"), comm);
  }
  msg::Collective collective{*call.comm->team};
  collective.barrier();
  return call.wait("MPI_Barrier", collective);
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request* request) {
  return barrier(non_blocking("MPI_Ibarrier", request), comm);
}

int MPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  QuickCall call;
  if (!call.finds(comm, datatype, count) ||
      !QuickCall::all(call.comm->is_ordinary, call.is_plain(buffer),
                      as_count(root) < call.comm->peers.size)) [[unlikely]] {
    return bcast(blocking("MPI_Bcast"), {buffer, count, datatype}, root, comm);
  }
  msg::Collective collective{*call.comm->team};
  collective.broadcast(as_count(root), buffer, call.bytes);
  return call.wait("MPI_Bcast", collective);
}

int MPI_Ibcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
               MPI_Request* request) {
  return bcast(non_blocking("MPI_Ibcast", request), {buffer, count, datatype}, root, comm);
}

int MPI_Gather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
               int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return gather(blocking("MPI_Gather"), {sendbuf, sendcount, sendtype},
                Shares::equal(recvbuf, recvcount, recvtype), root, comm);
}

int MPI_Igather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                MPI_Request* request) {
  return gather(non_blocking("MPI_Igather", request), {sendbuf, sendcount, sendtype},
                Shares::equal(recvbuf, recvcount, recvtype), root, comm);
}

int MPI_Gatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                const int* recvcounts, const int* displs, MPI_Datatype recvtype, int root,
                MPI_Comm comm) {
  return gather(blocking("MPI_Gatherv"), {sendbuf, sendcount, sendtype},
                Shares::varying(recvbuf, recvcounts, displs, recvtype), root, comm);
}

int MPI_Igatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 const int* recvcounts, const int* displs, MPI_Datatype recvtype, int root,
                 MPI_Comm comm, MPI_Request* request) {
  return gather(non_blocking("MPI_Igatherv", request), {sendbuf, sendcount, sendtype},
                Shares::varying(recvbuf, recvcounts, displs, recvtype), root, comm);
}

int MPI_Scatter(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  return scatter(blocking("MPI_Scatter"), Shares::equal(sendbuf, sendcount, sendtype),
                 {recvbuf, recvcount, recvtype}, root, comm);
}

int MPI_Iscatter(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                 MPI_Request* request) {
  return scatter(non_blocking("MPI_Iscatter", request), Shares::equal(sendbuf, sendcount, sendtype),
                 {recvbuf, recvcount, recvtype}, root, comm);
}

int MPI_Scatterv(const void* sendbuf, const int* sendcounts, const int* displs,
                 MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                 int root, MPI_Comm comm) {
  return scatter(blocking("MPI_Scatterv"), Shares::varying(sendbuf, sendcounts, displs, sendtype),
                 {recvbuf, recvcount, recvtype}, root, comm);
}

int MPI_Iscatterv(const void* sendbuf, const int* sendcounts, const int* displs,
                  MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                  int root, MPI_Comm comm, MPI_Request* request) {
  return scatter(non_blocking("MPI_Iscatterv", request),
                 Shares::varying(sendbuf, sendcounts, displs, sendtype),
                 {recvbuf, recvcount, recvtype}, root, comm);
}

int MPI_Allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return allgather(blocking("MPI_Allgather"), {sendbuf, sendcount, sendtype},
                   Shares::equal(recvbuf, recvcount, recvtype), comm);
}

int MPI_Iallgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                   int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return allgather(non_blocking("MPI_Iallgather", request), {sendbuf, sendcount, sendtype},
                   Shares::equal(recvbuf, recvcount, recvtype), comm);
}

int MPI_Allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                   const int* recvcounts, const int* displs, MPI_Datatype recvtype, MPI_Comm comm) {
  return allgather(blocking("MPI_Allgatherv"), {sendbuf, sendcount, sendtype},
                   Shares::varying(recvbuf, recvcounts, displs, recvtype), comm);
}

int MPI_Iallgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    const int* recvcounts, const int* displs, MPI_Datatype recvtype, MPI_Comm comm,
                    MPI_Request* request) {
  return allgather(non_blocking("MPI_Iallgatherv", request), {sendbuf, sendcount, sendtype},
                   Shares::varying(recvbuf, recvcounts, displs, recvtype), comm);
}

int MPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  return alltoall(blocking("MPI_Alltoall"), Shares::equal(sendbuf, sendcount, sendtype),
                  Shares::equal(recvbuf, recvcount, recvtype), comm);
}

int MPI_Ialltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return alltoall(non_blocking("MPI_Ialltoall", request),
                  Shares::equal(sendbuf, sendcount, sendtype),
                  Shares::equal(recvbuf, recvcount, recvtype), comm);
}

int MPI_Alltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls,
                  MPI_Datatype sendtype, void* recvbuf, const int* recvcounts, const int* rdispls,
                  MPI_Datatype recvtype, MPI_Comm comm) {
  return alltoall(blocking("MPI_Alltoallv"),
                  Shares::varying(sendbuf, sendcounts, sdispls, sendtype),
                  Shares::varying(recvbuf, recvcounts, rdispls, recvtype), comm);
}

int MPI_Ialltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls,
                   MPI_Datatype sendtype, void* recvbuf, const int* recvcounts, const int* rdispls,
                   MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request) {
  return alltoall(non_blocking("MPI_Ialltoallv", request),
                  Shares::varying(sendbuf, sendcounts, sdispls, sendtype),
                  Shares::varying(recvbuf, recvcounts, rdispls, recvtype), comm);
}

int MPI_Alltoallw(const void* sendbuf, const int* sendcounts, const int* sdispls,
                  const MPI_Datatype* sendtypes, void* recvbuf, const int* recvcounts,
                  const int* rdispls, const MPI_Datatype* recvtypes, MPI_Comm comm) {
  return alltoall(blocking("MPI_Alltoallw"),
                  Shares::mixed(sendbuf, sendcounts, sdispls, nullptr, sendtypes),
                  Shares::mixed(recvbuf, recvcounts, rdispls, nullptr, recvtypes), comm);
}

int MPI_Ialltoallw(const void* sendbuf, const int* sendcounts, const int* sdispls,
                   const MPI_Datatype* sendtypes, void* recvbuf, const int* recvcounts,
                   const int* rdispls, const MPI_Datatype* recvtypes, MPI_Comm comm,
                   MPI_Request* request) {
  return alltoall(non_blocking("MPI_Ialltoallw", request),
                  Shares::mixed(sendbuf, sendcounts, sdispls, nullptr, sendtypes),
                  Shares::mixed(recvbuf, recvcounts, rdispls, nullptr, recvtypes), comm);
}

}  // extern "C"
}  // namespace toroid::mpi
