#include "mpi/topologies/topology.hpp"

#include "mpi/collectives/checking.hpp"
#include "mpi/groups/agreement.hpp"

namespace toroid::mpi {
namespace {

GroupObject* first_members(const Communicator& comm, std::uint32_t size) {
  if (size == comm.members().size) {
    return comm.local.get();
  }
  const Array<msg::Rank> ranks{size};
  for (std::uint32_t member = 0; member < size; ++member) {
    ranks[member] = comm.members().rank_of(member);
  }
  return new GroupObject{ranks};
}

}  // namespace

const Topology* topology_of(Call& call, const Communicator& comm, int kind) {
  constexpr std::array names{"Cartesian", "graph", "distributed graph"};
  if (!comm.topology || comm.topology->kind != kind) {
    call.fail(MPI_ERR_TOPOLOGY, "%s: comm has no %s topology", names[as_count(kind - MPI_CART)]);
  }
  return call.failed() ? nullptr : comm.topology.get();
}

int give_with_topology(Call& call, Communicator& parent, std::uint32_t size, Topology* topology,
                       MPI_Comm* handle, std::optional<int> rank) {
  if (!call.require_pointer(handle, "the new communicator") || call.failed()) {
    return call.result();
  }
  compare_calls(call, parent, {}, true);
  if (rank) {
    const Ref<Communicator> child =
        split(call, parent, as_count(*rank) < size ? 0 : MPI_UNDEFINED, *rank);
    if (child) {
      child->topology = topology;
    }
    return call.give_handle(handle, "the new communicator", call.library().communicators,
                            child.get());
  }
  const msg::Context context = agree_on_context(call, parent);
  const Ref<GroupObject> group = first_members(parent, size);
  Communicator* const child = child_of(parent, group.get(), group.get());
  if (child != nullptr) {
    child->topology = topology;
    child->open(context);
  }
  found(call, parent, child);
  return call.give_handle(handle, "the new communicator", call.library().communicators, child);
}

void give_numbers(Call& call, std::span<const int> numbers, int room, int* to,
                  const char* argument) {
  const auto written = call.array(
      to, std::min(numbers.size(), call.count(room, "the length of an array")), argument);
  std::ranges::copy(numbers.first(written.size()), written.begin());
}

extern "C" {

int MPI_Topo_test(MPI_Comm comm, int* status) {
  Call call{"MPI_Topo_test"};
  const Ref<Topology>& topology = call.communicator(comm).topology;
  return call.give(status, "status", topology ? topology->kind : MPI_UNDEFINED);
}

}  // extern "C"
}  // namespace toroid::mpi
