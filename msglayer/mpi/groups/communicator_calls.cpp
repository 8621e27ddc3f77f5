// The calls that make, free and ask about communicators.
#include <bit>

#include "mpi/collectives/collective_call.hpp"
#include "mpi/environment/attributes.hpp"
#include "mpi/environment/info.hpp"
#include "mpi/groups/agreement.hpp"
#include "mpi/groups/groups.hpp"

namespace toroid::mpi {
namespace {

/// Gives the program a copy that has no context yet. Null if the call fails.
Communicator* copy_of(Call& call, const Communicator& original, MPI_Comm* handle) {
  Communicator* const copy = child_of(original, original.local.get(), original.remote.get());
  copy->topology = original.topology;
  if (call.give_handle(handle, "newcomm", call.library().communicators, copy) != MPI_SUCCESS) {
    return nullptr;
  }
  copy_attributes(call, original, *copy);
  if (call.failed()) {
    delete_attributes(call, *copy);
    call.library().communicators.withdraw(*copy, *handle);
    return nullptr;
  }
  return copy;
}

int duplicate(const char* name, MPI_Comm comm, MPI_Info info, MPI_Comm* handle) {
  Call call{name};
  Communicator& original = call.communicator(comm);
  call.hints(info);
  if (!call.failed()) {
    compare_calls(call, original, {}, true);
    const msg::Context context = agree_on_context(call, original);
    Communicator* const copy = copy_of(call, original, handle);
    if (copy != nullptr) {
      copy->open(context);
    }
    found(call, original, copy);
  }
  return call.result();
}

struct Duplication final : Work {
  using Work::Work;

  void arrived() override { copy->open(std::min(own.get(), other.get())); }

  Ref<Communicator> copy;
  hal::WireLong own = propose_context();
  hal::WireLong other = msg::last_context;
};

int give_split(Call& call, Communicator& parent, int colour, int key, MPI_Comm* handle) {
  if (!call.require_pointer(handle, "newcomm") || call.failed()) {
    return call.result();
  }
  compare_calls(call, parent, {}, true);
  return call.give_handle(handle, "newcomm", call.library().communicators,
                          split(call, parent, colour, key).get());
}

/// Passes the first member's proposal down a binomial tree, with no help from the parent's others.
msg::Context agree_among(Call& call, const Communicator& parent, const msg::Group& group) {
  const auto label_from = [&](std::uint32_t member) {
    return parent.own_label(parent.members().member_of(group.rank_of(member)),
                            Communicator::Purpose::founding);
  };
  hal::WireLong context = propose_context();
  if (group.self != 0) {
    receive_now(call, label_from(group.self - std::bit_floor(group.self)), &context,
                sizeof context);
  }
  for (std::uint32_t step = std::bit_ceil(group.self + 1); group.self + step < group.size;
       step *= 2) {
    send_now(call, group.rank_of(group.self + step), label_from(group.self), &context,
             sizeof context);
  }
  return context.get();
}

}  // namespace

extern "C" {

int MPI_Comm_rank(MPI_Comm comm, int* rank) {
  Call call{"MPI_Comm_rank"};
  return call.give(rank, "rank", call.communicator(comm).self);
}

int MPI_Comm_size(MPI_Comm comm, int* size) {
  Call call{"MPI_Comm_size"};
  return call.give(size, "size", call.communicator(comm).members().size);
}

int MPI_Comm_group(MPI_Comm comm, MPI_Group* group) {
  Call call{"MPI_Comm_group"};
  return call.give_handle(group, "group", call.library().groups,
                          call.communicator(comm).local.get());
}

int MPI_Comm_compare(MPI_Comm comm1, MPI_Comm comm2, int* result) {
  Call call{"MPI_Comm_compare"};
  const Communicator& a = call.communicator(comm1);
  const Communicator& b = call.communicator(comm2);
  const int likeness =
      std::max({compare(a.members(), b.members()), compare(a.peers, b.peers), MPI_CONGRUENT});
  return call.give(result, "result", &a == &b ? MPI_IDENT : likeness);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* newcomm) {
  return duplicate("MPI_Comm_dup", comm, MPI_INFO_NULL, newcomm);
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm) {
  return duplicate("MPI_Comm_dup_with_info", comm, info, newcomm);
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm* newcomm, MPI_Request* request) {
  CollectiveCall call{non_blocking("MPI_Comm_idup", request), comm};
  auto* const work = new Duplication{call.comm};
  call.work = work;
  work->copy = copy_of(call, call.comm, newcomm);
  if (!call.begin({})) {
    return call.result();
  }
  if (call.comm.is_inter()) {
    work->spread(Data::packed(&work->own, sizeof work->own),
                 Data::packed(&work->other, sizeof work->other));
  }
  work->team_step().broadcast(0, &work->own, sizeof work->own);
  return call.end();
}

int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm* newcomm) {
  Call call{"MPI_Comm_split"};
  Communicator& parent = call.communicator(comm);
  call.require(color >= 0 || color == MPI_UNDEFINED, MPI_ERR_ARG, "color", color,
               "0 or more, or MPI_UNDEFINED");
  return give_split(call, parent, color, key, newcomm);
}

/// Each rank has an address space of its own, even on one node.
int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm* newcomm) {
  Call call{"MPI_Comm_split_type"};
  Communicator& parent = call.intracommunicator(comm);
  call.hints(info);
  call.require(split_type == MPI_COMM_TYPE_SHARED || split_type == MPI_UNDEFINED, MPI_ERR_ARG,
               "split_type", split_type, "MPI_COMM_TYPE_SHARED or MPI_UNDEFINED");
  return give_split(call, parent, split_type == MPI_UNDEFINED ? MPI_UNDEFINED : parent.self, key,
                    newcomm);
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm* newcomm) {
  Call call{"MPI_Comm_create"};
  Communicator& parent = call.communicator(comm);
  const msg::Group& members = call.group(group).members;
  require_subgroup(call, members, parent.members());
  if (members.self == msg::Group::nobody) {
    return give_split(call, parent, MPI_UNDEFINED, 0, newcomm);
  }
  return give_split(call, parent,
                    parent.is_inter() ? 0 : as_int(torus::index_of(members.rank_of(0))),
                    as_int(members.self), newcomm);
}

/// The tag tells threads apart, and there is only one.
int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* newcomm) {
  Call call{"MPI_Comm_create_group"};
  const Communicator& parent = call.intracommunicator(comm);
  GroupObject& members = call.group(group);
  require_subgroup(call, members.members, parent.members());
  call.require(tag >= 0, MPI_ERR_TAG, "tag", tag, "0 or more");
  Communicator* const child = call.failed() ? nullptr : child_of(parent, &members, &members);
  if (child != nullptr) {
    child->open(agree_among(call, parent, members.members));
  }
  return call.give_handle(newcomm, "newcomm", call.library().communicators, child);
}

int MPI_Comm_free(MPI_Comm* comm) {
  Call call{"MPI_Comm_free"};
  Communicator& object = call.communicator(call.handle_at(comm, "comm"));
  if (!object.predefined) {
    delete_attributes(call, object);
  }
  return call.free(&object, comm, MPI_ERR_COMM);
}

// No hint has any effect, so none is kept.
int MPI_Comm_set_info(MPI_Comm comm, MPI_Info info) {
  Call call{"MPI_Comm_set_info"};
  call.communicator(comm);
  call.hints(info);
  return call.result();
}

int MPI_Comm_get_info(MPI_Comm comm, MPI_Info* info_used) {
  Call call{"MPI_Comm_get_info"};
  call.communicator(comm);
  return call.give_handle(info_used, "info_used", call.library().infos, new Info);
}

}  // extern "C"
}  // namespace toroid::mpi
