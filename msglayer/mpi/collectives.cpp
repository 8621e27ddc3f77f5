// Each collective checks its arguments, picks a schedule and runs it.
#include "mpi/call.hpp"

using toroid::mpi::Call;
namespace hal = toroid::hal;
namespace msg = toroid::msg;

namespace {

static_assert(MPI_MINLOC - MPI_MAX == static_cast<int>(msg::Operator::min_location),
              "the same order");

/// One buffer of a call, before it is checked.
struct Buffer {
  const void* data;
  int count;
  MPI_Datatype type;
};

class Collective {
 public:
  Collective(const char* name, MPI_Comm comm) : call_{name}, comm_{call_.communicator(comm)} {}

  [[nodiscard]] const msg::Group& group() const { return comm_.group; }

  [[nodiscard]] std::uint32_t root(int rank) const { return call_.member(comm_, "root", rank); }
  [[nodiscard]] bool is_root(int rank) const { return root(rank) == group().self; }
  [[nodiscard]] std::size_t bytes(const Buffer& buffer) const {
    return call_.bytes(buffer.data, buffer.count, buffer.type);
  }

  [[nodiscard]] msg::Blocks blocks(const Buffer& each) const {
    return {writable(each.data), bytes(each), 1, nullptr, nullptr};
  }

  [[nodiscard]] msg::Blocks blocks(const void* base, const int* counts, const int* displacements,
                                   MPI_Datatype type) const {
    const msg::Blocks result{writable(base), call_.datatype(type).extent, 0,
                             &call_.at(counts, "counts"), &call_.at(displacements, "displs")};
    for (std::uint32_t member = 0; member < group().size; ++member) {
      static_cast<void>(bytes({base, counts[member], type}));
    }
    return result;
  }

  [[nodiscard]] msg::Reduction reduction(const Buffer& input, void* output, bool has_output,
                                         MPI_Op op) const {
    call_.require(op >= MPI_MAX && op <= MPI_MINLOC, "op", op, "a reduction operation");
    const msg::Combine combine =
        combiner_for(static_cast<msg::Operator>(op - MPI_MAX), call_.datatype(input.type).element);
    call_.require(combine != nullptr, "op", op, "defined for this datatype");
    if (has_output) {
      static_cast<void>(bytes({output, input.count, input.type}));
    }
    const void* const operand = has_output && input.data == MPI_IN_PLACE ? output : input.data;
    return {combine,
            static_cast<std::size_t>(input.count),
            bytes({operand, input.count, input.type}),
            operand,
            output,
            static_cast<msg::Operator>(op - MPI_MAX),
            call_.datatype(input.type).element};
  }

  void copy_own(void* to, std::size_t capacity, const void* from, std::size_t length) const {
    if (length > capacity) {
      call_.refuse_truncation(static_cast<std::int32_t>(group().self), length, capacity);
    }
    hal::copy(to, from, length);
  }

  /// Puts this member's contribution among `all`, unless it is there already.
  void place_own(const Buffer& own, const msg::Blocks& all) const {
    if (own.data != MPI_IN_PLACE) {
      copy_own(all.at(group().self), all.bytes_of(group().self), own.data, bytes(own));
    }
  }

  int gather(const Buffer& own, const msg::Blocks& all, int root_rank) {
    if (is_root(root_rank)) {
      place_own(own, all);
    }
    return run<&msg::Collective::gather>(root(root_rank), own.data,
                                         is_root(root_rank) ? 0 : bytes(own), all);
  }

  int scatter(const msg::Blocks& all, const Buffer& own, int root_rank) {
    if (is_root(root_rank) && own.data != MPI_IN_PLACE) {
      copy_own(writable(own.data), bytes(own), all.at(group().self), all.bytes_of(group().self));
    }
    return run<&msg::Collective::scatter>(root(root_rank), all, writable(own.data),
                                          is_root(root_rank) ? 0 : bytes(own));
  }

  int alltoall(const msg::Blocks& outgoing, const msg::Blocks& incoming) {
    const std::uint32_t self = group().self;
    copy_own(incoming.at(self), incoming.bytes_of(self), outgoing.at(self),
             outgoing.bytes_of(self));
    return run<&msg::Collective::alltoall>(outgoing, incoming);
  }

  template <auto Start, typename... Arguments>
  int run(const Arguments&... arguments) {
    msg::Collective collective{comm_.team};
    (collective.*Start)(arguments...);
    call_.engine().wait_until([&] { return collective.finished(); },
                              [&] { return collective.waiting(call_.name()); });
    if (const msg::Transfer* overrun = collective.overrun()) {
      call_.refuse_truncation(overrun->label.source, overrun->bytes, overrun->capacity);
    }
    return MPI_SUCCESS;
  }

 private:
  /// Schedules take one kind of block for both directions, and never write what they send.
  static std::byte* writable(const void* data) {
    return static_cast<std::byte*>(const_cast<void*>(data));
  }

  Call call_;
  toroid::mpi::Communicator& comm_;
};

}  // namespace

void toroid::mpi::barrier(const char* name, MPI_Comm comm) {
  Collective{name, comm}.run<&msg::Collective::barrier>();
}

int MPI_Barrier(MPI_Comm comm) {
  toroid::mpi::barrier("MPI_Barrier", comm);
  return MPI_SUCCESS;
}

int MPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  Collective call{"MPI_Bcast", comm};
  return call.run<&msg::Collective::broadcast>(call.root(root), buffer,
                                               call.bytes({buffer, count, datatype}));
}

int MPI_Reduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               int root, MPI_Comm comm) {
  Collective call{"MPI_Reduce", comm};
  const msg::Reduction reduction =
      call.reduction({sendbuf, count, datatype}, recvbuf, call.is_root(root), op);
  return call.run<&msg::Collective::reduce>(call.root(root), reduction);
}

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  Collective call{"MPI_Allreduce", comm};
  const msg::Reduction reduction = call.reduction({sendbuf, count, datatype}, recvbuf, true, op);
  return call.run<&msg::Collective::allreduce>(reduction);
}

int MPI_Gather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
               int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  Collective call{"MPI_Gather", comm};
  const msg::Blocks all =
      call.is_root(root) ? call.blocks({recvbuf, recvcount, recvtype}) : msg::Blocks{};
  return call.gather({sendbuf, sendcount, sendtype}, all, root);
}

int MPI_Gatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                const int* recvcounts, const int* displs, MPI_Datatype recvtype, int root,
                MPI_Comm comm) {
  Collective call{"MPI_Gatherv", comm};
  const msg::Blocks all =
      call.is_root(root) ? call.blocks(recvbuf, recvcounts, displs, recvtype) : msg::Blocks{};
  return call.gather({sendbuf, sendcount, sendtype}, all, root);
}

int MPI_Scatter(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm) {
  Collective call{"MPI_Scatter", comm};
  const msg::Blocks all =
      call.is_root(root) ? call.blocks({sendbuf, sendcount, sendtype}) : msg::Blocks{};
  return call.scatter(all, {recvbuf, recvcount, recvtype}, root);
}

int MPI_Scatterv(const void* sendbuf, const int* sendcounts, const int* displs,
                 MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                 int root, MPI_Comm comm) {
  Collective call{"MPI_Scatterv", comm};
  const msg::Blocks all =
      call.is_root(root) ? call.blocks(sendbuf, sendcounts, displs, sendtype) : msg::Blocks{};
  return call.scatter(all, {recvbuf, recvcount, recvtype}, root);
}

int MPI_Allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  Collective call{"MPI_Allgather", comm};
  const msg::Blocks all = call.blocks({recvbuf, recvcount, recvtype});
  call.place_own({sendbuf, sendcount, sendtype}, all);
  return call.run<&msg::Collective::allgather>(all);
}

int MPI_Allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                   const int* recvcounts, const int* displs, MPI_Datatype recvtype, MPI_Comm comm) {
  Collective call{"MPI_Allgatherv", comm};
  const msg::Blocks all = call.blocks(recvbuf, recvcounts, displs, recvtype);
  call.place_own({sendbuf, sendcount, sendtype}, all);
  return call.run<&msg::Collective::allgather>(all);
}

int MPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, MPI_Comm comm) {
  Collective call{"MPI_Alltoall", comm};
  const msg::Blocks incoming = call.blocks({recvbuf, recvcount, recvtype});
  if (sendbuf == MPI_IN_PLACE) {
    return call.run<&msg::Collective::alltoall_in_place>(incoming);
  }
  return call.alltoall(call.blocks({sendbuf, sendcount, sendtype}), incoming);
}

int MPI_Alltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls,
                  MPI_Datatype sendtype, void* recvbuf, const int* recvcounts, const int* rdispls,
                  MPI_Datatype recvtype, MPI_Comm comm) {
  Collective call{"MPI_Alltoallv", comm};
  const msg::Blocks incoming = call.blocks(recvbuf, recvcounts, rdispls, recvtype);
  if (sendbuf == MPI_IN_PLACE) {
    return call.run<&msg::Collective::alltoall_in_place>(incoming);
  }
  return call.alltoall(call.blocks(sendbuf, sendcounts, sdispls, sendtype), incoming);
}
