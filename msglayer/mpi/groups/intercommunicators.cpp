// Communicators that join two groups.
#include "mpi/collectives/checking.hpp"
#include "mpi/groups/agreement.hpp"
#include "mpi/groups/groups.hpp"

namespace toroid::mpi {
namespace {

struct Introduction {
  hal::WireLong context;
  hal::WireWord size;
};

GroupObject* swap_groups(Call& call, const Bridge& bridge, std::uint32_t other_size) {
  const msg::Group& members = bridge.local.members();
  const Array<hal::WireWord> own{members.size};
  for (std::uint32_t member = 0; member < members.size; ++member) {
    own[member] = torus::index_of(members.rank_of(member));
  }
  const Array<hal::WireWord> other{other_size};
  bridge.swap(call, std::as_bytes(std::span{own}), std::as_writable_bytes(std::span{other}));
  const Array<msg::Rank> ranks{other_size};
  for (std::uint32_t member = 0; member < other_size; ++member) {
    ranks[member] = msg::Rank{other[member].get()};
    call.require(members.member_of(ranks[member]) == msg::Group::nobody, MPI_ERR_COMM,
                 "the two groups have a member in common");
  }
  return new GroupObject{ranks};
}

}  // namespace

extern "C" {

int MPI_Comm_test_inter(MPI_Comm comm, int* flag) {
  Call call{"MPI_Comm_test_inter"};
  return call.give(flag, "flag", call.communicator(comm).is_inter());
}

int MPI_Comm_remote_size(MPI_Comm comm, int* size) {
  Call call{"MPI_Comm_remote_size"};
  return call.give(size, "size", call.intercommunicator(comm).peers.size);
}

int MPI_Comm_remote_group(MPI_Comm comm, MPI_Group* group) {
  Call call{"MPI_Comm_remote_group"};
  return call.give_handle(group, "group", call.library().groups,
                          call.intercommunicator(comm).remote.get());
}

/// The tag tells threads apart, and there is only one.
int MPI_Intercomm_create(MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm,
                         int remote_leader, int tag, MPI_Comm* newintercomm) {
  Call call{"MPI_Intercomm_create"};
  Communicator& local = call.intracommunicator(local_comm);
  Bridge bridge{local, call.member(local.members(), local_leader, "local_leader"), nullptr, 0};
  if (local.self == local_leader) {
    bridge.between = &call.communicator(peer_comm);
    call.report_to(&local);
    bridge.remote_leader = call.member(bridge.between->peers, remote_leader, "remote_leader");
    call.require(tag >= 0, MPI_ERR_TAG, "tag", tag, "0 or more");
  }
  if (call.failed()) {
    return call.result();
  }
  compare_calls(call, local, {.root = local_leader}, true);
  const Introduction own{agree_on_context(call, local), local.members().size};
  Introduction other;
  bridge.swap(call, std::as_bytes(std::span{&own, 1}),
              std::as_writable_bytes(std::span{&other, 1}));
  Communicator* const child =
      child_of(local, local.local.get(), swap_groups(call, bridge, other.size.get()));
  child->open(std::min(own.context.get(), other.context.get()));
  return call.give_handle(newintercomm, "newintercomm", call.library().communicators, child);
}

int MPI_Intercomm_merge(MPI_Comm intercomm, int high, MPI_Comm* newintracomm) {
  Call call{"MPI_Intercomm_merge"};
  Communicator& parent = call.intercommunicator(intercomm);
  if (call.failed()) {
    return call.result();
  }
  compare_calls(call, parent, {}, true);
  const std::byte own = high != 0 ? std::byte{1} : std::byte{0};
  std::byte other{};
  swap_with_remote(call, parent, {&own, 1}, {&other, 1});
  const bool goes_first =
      own != other ? high == 0 : parent.members().rank_of(0) < parent.peers.rank_of(0);
  GroupObject* const both =
      goes_first ? joined(parent.members(), parent.peers) : joined(parent.peers, parent.members());
  Communicator* const child = child_of(parent, both, both);
  child->open(agree_on_context(call, parent));
  return call.give_handle(newintracomm, "newintracomm", call.library().communicators, child);
}

}  // extern "C"
}  // namespace toroid::mpi
