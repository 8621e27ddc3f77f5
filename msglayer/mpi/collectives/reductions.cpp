// The collectives that combine data. Across an intercommunicator, each group reduces its own data,
// then passes the result over.
#include "mpi/base/quick_call.hpp"
#include "mpi/collectives/collective_call.hpp"
#include "mpi/collectives/planning/reducer.hpp"

namespace toroid::mpi {
namespace {

/// A blocking reduction of more goes in parts of this length, if any member must pack.
constexpr std::size_t part_bytes = std::size_t{512} * 1024;

/// A call's arguments, as the program gave them.
struct Operands {
  const void* sendbuf;
  void* recvbuf;
  int count;
  MPI_Datatype datatype;
  MPI_Op op;
};

struct Reducing final : Work {
  Reducing(CollectiveCall& call, const Operands& given)
      : Work{call.comm}, reducer{call, given.datatype, given.op} {
    call.work = this;
  }

  [[nodiscard]] std::byte* spare(std::size_t items) {
    return scratch(reducer.working_bytes(items));
  }

  [[nodiscard]] const std::byte* operand(const void* buffer, std::size_t items) {
    if (reducer.works_in_place()) {
      return shifted(buffer, reducer.type().true_lb);
    }
    std::byte* const copy = spare(items);
    Data::of(buffer, reducer.type(), items).copy_to(reducer.working(copy, items));
    return copy;
  }

  [[nodiscard]] std::byte* result(void* buffer, std::size_t items) {
    if (reducer.works_in_place()) {
      return shifted(buffer, reducer.type().true_lb);
    }
    std::byte* const copy = spare(items);
    copy_back(reducer.working(copy, items), Data::of(buffer, reducer.type(), items));
    return copy;
  }

  Reducer reducer;
};

/// Checks the buffers that count on this rank, and begins. Returns where the input is.
std::optional<const void*> begin(CollectiveCall& call, const Operands& given, bool gives, bool gets,
                                 int root = Signature::unsaid) {
  const bool in_place = given.sendbuf == MPI_IN_PLACE && gets && !call.comm.is_inter();
  const void* const input = in_place ? given.recvbuf : given.sendbuf;
  const std::size_t bytes = call.data(input, gives ? given.count : 0, given.datatype).bytes;
  static_cast<void>(call.data(given.recvbuf, gets ? given.count : 0, given.datatype));
  return call.begin({root, given.op, static_cast<long long>(bytes)}) ? std::optional{input}
                                                                     : std::nullopt;
}

/// Starts one kind of the team's reductions.
using Step = void (*)(msg::Collective& collective, std::uint32_t root,
                      const msg::Reduction& reduction);

void start_reduce(msg::Collective& collective, std::uint32_t root,
                  const msg::Reduction& reduction) {
  collective.reduce(root, reduction);
}

template <void (msg::Collective::*Kind)(const msg::Reduction&)>
void start_unrooted(msg::Collective& collective, std::uint32_t /*root*/,
                    const msg::Reduction& reduction) {
  (collective.*Kind)(reduction);
}

/// Members need not have the same layout, so they ask each other.
bool any_member_packs(CollectiveCall& call, const Data& in) {
  std::byte packs = in.is_run ? std::byte{0} : std::byte{1};
  constexpr msg::Operator op = msg::Operator::bit_or;
  msg::Collective collective{*call.comm.team};
  collective.allreduce(
      {msg::combiner_for(op, msg::Element::byte), 1, 1, &packs, &packs, op, msg::Element::byte});
  call.wait(collective);
  return packs != std::byte{0};
}

/// `out` is empty on a member that gets no result.
void reduce_in_parts(CollectiveCall& call, const Reducer& reducer, const Data& in, const Data& out,
                     Step step, std::uint32_t root) {
  msg::Reduction part = reducer.on(nullptr, nullptr, 1);
  const std::size_t element_bytes = part.bytes / part.count;
  const std::size_t most = std::max<std::size_t>(part_bytes / element_bytes, 1) * element_bytes;
  const Array<std::byte> staging{in.is_run ? 0 : most};
  for (std::size_t offset = 0; offset < in.bytes && !call.failed(); offset += most) {
    part.bytes = std::min(most, in.bytes - offset);
    part.count = part.bytes / element_bytes;
    if (in.is_run) {
      part.input = in.start + offset;
      part.output = out.bytes != 0 ? out.start + offset : nullptr;
    } else {
      in.pack(offset, staging.data(), part.bytes);
      part.input = part.output = staging.data();
    }
    msg::Collective collective{*call.comm.team};
    step(collective, root, part);
    call.wait(collective);
    if (!in.is_run && out.bytes != 0) {
      out.unpack(offset, staging.data(), part.bytes);
    }
  }
}

/// The rest of a call on an intracommunicator. A call that does not block cannot go in parts, since
/// all of its team's collectives must start before it returns.
int reduce_within(CollectiveCall& call, Reducing& work, const Operands& given, const void* input,
                  bool gets, Step step, std::uint32_t root = 0) {
  const Reducer& reducer = work.reducer;
  const std::size_t items = as_count(given.count);
  const Data in = Data::of(input, reducer.type(), items);
  const bool works_packed = reducer.working_bytes(items) == in.bytes;
  if (in.bytes > part_bytes && call.blocks() && works_packed && any_member_packs(call, in)) {
    reduce_in_parts(call, reducer, in, Data::of(given.recvbuf, reducer.type(), gets ? items : 0),
                    step, root);
  } else {
    const msg::Reduction whole = reducer.on(
        work.operand(input, items), gets ? work.result(given.recvbuf, items) : nullptr, items);
    step(work.team_step(), root, whole);
  }
  return call.end();
}

int reduce(const Form& form, const Operands& given, int root, MPI_Comm comm) {
  CollectiveCall call{form, comm};
  const Role role = call.role(root);
  if (role == Role::bystander) {
    return call.begin({}) ? call.end() : call.result();
  }
  Reducing& work = *new Reducing{call, given};
  const bool across = call.comm.is_inter();
  const auto input = begin(call, given, role == Role::other || !across, role == Role::root, root);
  if (!input) {
    return call.result();
  }
  if (!across) {
    return reduce_within(call, work, given, *input, role == Role::root, start_reduce,
                         as_count(root));
  }
  const std::size_t items = as_count(given.count);
  if (role == Role::root) {
    work.receive(0, Data::of(given.recvbuf, work.reducer.type(), items));
    return call.end();
  }
  std::byte* const output = call.comm.self == 0 ? work.spare(items) : nullptr;
  if (output != nullptr) {
    work.send(as_count(root), work.reducer.working(output, items));
  }
  const msg::Reduction reduction = work.reducer.on(work.operand(*input, items), output, items);
  work.team_step().reduce(0, reduction);
  return call.end();
}

[[gnu::noinline]] int allreduce(const Form& form, const Operands& given, MPI_Comm comm) {
  CollectiveCall call{form, comm};
  Reducing& work = *new Reducing{call, given};
  const auto input = begin(call, given, true, true);
  if (!input) {
    return call.result();
  }
  if (!call.comm.is_inter()) {
    return reduce_within(call, work, given, *input, true,
                         start_unrooted<&msg::Collective::allreduce>);
  }
  const std::size_t items = as_count(given.count);
  std::byte* const output = work.spare(items);
  work.spread(work.reducer.working(output, items),
              Data::of(given.recvbuf, work.reducer.type(), items));
  const msg::Reduction reduction = work.reducer.on(work.operand(*input, items), output, items);
  work.team_step().allreduce(reduction);
  return call.end();
}

int scan(const Form& form, const Operands& given, bool inclusive, MPI_Comm comm) {
  CollectiveCall call{form, comm};
  static_cast<void>(call.intracommunicator(comm));
  Reducing& work = *new Reducing{call, given};
  const bool gets = inclusive || call.comm.self != 0;
  const auto input = begin(call, given, true, gets || given.sendbuf == MPI_IN_PLACE);
  if (!input) {
    return call.result();
  }
  return reduce_within(call, work, given, *input, gets,
                       inclusive ? start_unrooted<&msg::Collective::scan>
                                 : start_unrooted<&msg::Collective::exscan>);
}

/// How the items of a reduce-scatter are dealt out.
struct Deal {
  /// With no `counts`, each member gets `each`.
  Deal(CollectiveCall& call, int each, std::optional<const int*> counts) {
    const msg::Group& members = call.comm.members();
    if (!counts) {
      own = call.count(each, "recvcount");
      before = own * members.self;
      total = own * members.size;
      return;
    }
    listed = call.array(*counts, members.size, "recvcounts");
    for (std::uint32_t member = 0; member < listed.size(); ++member) {
      const std::size_t count = call.count(listed[member], "a count in recvcounts");
      if (member == members.self) {
        own = count;
        before = total;
      }
      total += count;
    }
  }

  std::span<const int> listed;
  std::size_t before = 0, own = 0, total = 0;
};

int reduce_scatter(const Form& form, const Operands& given, std::optional<const int*> counts,
                   MPI_Comm comm) {
  CollectiveCall call{form, comm};
  Reducing& work = *new Reducing{call, given};
  const Reducer& reducer = work.reducer;
  const Deal deal{call, given.count, counts};
  const void* const input =
      given.sendbuf == MPI_IN_PLACE && !call.comm.is_inter() ? given.recvbuf : given.sendbuf;
  static_cast<void>(call.data(input, deal.total != 0 ? 1 : 0, given.datatype));
  const Data own = call.data(given.recvbuf, as_int(deal.own), given.datatype);
  if (!call.begin(
          {.op = given.op, .bytes = static_cast<long long>(deal.total * reducer.type().size)})) {
    return call.result();
  }
  const std::byte* const operand = work.operand(input, deal.total);
  if (call.comm.is_inter()) {
    // Neither group knows how the other deals, so each member gets the whole and keeps its share.
    std::byte* const ours = work.spare(deal.total);
    const std::byte* const theirs = work.spare(deal.total);
    work.spread(reducer.working(ours, deal.total), reducer.working(theirs, deal.total));
    work.copy_back(reducer.working(theirs + reducer.working_bytes(deal.before), deal.own), own);
    work.team_step().allreduce(reducer.on(operand, ours, deal.total));
    return call.end();
  }
  int* const elements = counts ? work.scratch<int>(deal.listed.size()) : nullptr;
  std::ranges::transform(deal.listed, elements,
                         [&](int count) { return count * as_int(reducer.elements_each()); });
  const msg::Reduction whole =
      reducer.on(operand, work.result(given.recvbuf, deal.own), deal.total);
  // The MPICH of Blue Gene's time left a share where its input had been, and programs look there.
  if (given.sendbuf == MPI_IN_PLACE && deal.before >= deal.own) {
    const MPI_Aint offset = static_cast<MPI_Aint>(deal.before) * own.type->extent();
    work.copy_back(own, Data::of(shifted(given.recvbuf, offset), *own.type, deal.own));
  }
  work.team_step().reduce_scatter(whole, {nullptr, 0, 0, elements, nullptr});
  return call.end();
}

}  // namespace

extern "C" {

int MPI_Reduce_local(const void* inbuf, void* inoutbuf, int count, MPI_Datatype datatype,
                     MPI_Op op) {
  Call call{"MPI_Reduce_local"};
  const Reducer reducer{call, datatype, op};
  const Data in = call.data(inbuf, count, datatype);
  const Data inout = call.data(inoutbuf, count, datatype);
  if (call.failed()) {
    return call.result();
  }
  const std::size_t items = as_count(count);
  const msg::Reduction reduction = reducer.on(nullptr, nullptr, items);
  if (reducer.works_in_place()) {
    std::byte* const result = shifted(inoutbuf, inout.type->true_lb);
    reduction.apply(shifted(inbuf, in.type->true_lb), result, result, reduction.count);
  } else {
    const Array<std::byte> left{reduction.bytes};
    const Array<std::byte> right{reduction.bytes};
    in.copy_to(reducer.working(left.data(), items));
    inout.copy_to(reducer.working(right.data(), items));
    reduction.apply(left.data(), right.data(), right.data(), reduction.count);
    reducer.working(right.data(), items).copy_to(inout);
  }
  return MPI_SUCCESS;
}

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  QuickCall call;
  const void* const input = sendbuf == MPI_IN_PLACE ? recvbuf : sendbuf;
  const bool is_plain =
      call.finds(comm, datatype, count) &&
      QuickCall::all(call.comm->is_ordinary, call.is_plain(input), call.is_plain(recvbuf),
                     is_reduction(op), call.bytes <= part_bytes);
  const msg::Combine combine =
      is_plain ? msg::combiner_for(operator_of(op), call.type->element) : nullptr;
  if (combine == nullptr) [[unlikely]] {
    return allreduce(blocking("MPI_Allreduce"), {sendbuf, recvbuf, count, datatype, op}, comm);
  }
  msg::Collective collective{*call.comm->team};
  collective.allreduce(
      {combine, as_count(count), call.bytes, input, recvbuf, operator_of(op), call.type->element});
  return call.wait("MPI_Allreduce", collective);
}

int MPI_Iallreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm, MPI_Request* request) {
  return allreduce(non_blocking("MPI_Iallreduce", request), {sendbuf, recvbuf, count, datatype, op},
                   comm);
}

int MPI_Reduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               int root, MPI_Comm comm) {
  return reduce(blocking("MPI_Reduce"), {sendbuf, recvbuf, count, datatype, op}, root, comm);
}

int MPI_Ireduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                int root, MPI_Comm comm, MPI_Request* request) {
  return reduce(non_blocking("MPI_Ireduce", request), {sendbuf, recvbuf, count, datatype, op}, root,
                comm);
}

int MPI_Scan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm) {
  return scan(blocking("MPI_Scan"), {sendbuf, recvbuf, count, datatype, op}, true, comm);
}

int MPI_Iscan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
              MPI_Comm comm, MPI_Request* request) {
  return scan(non_blocking("MPI_Iscan", request), {sendbuf, recvbuf, count, datatype, op}, true,
              comm);
}

int MPI_Exscan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               MPI_Comm comm) {
  return scan(blocking("MPI_Exscan"), {sendbuf, recvbuf, count, datatype, op}, false, comm);
}

int MPI_Iexscan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                MPI_Comm comm, MPI_Request* request) {
  return scan(non_blocking("MPI_Iexscan", request), {sendbuf, recvbuf, count, datatype, op}, false,
              comm);
}

int MPI_Reduce_scatter(const void* sendbuf, void* recvbuf, const int* recvcounts,
                       MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  return reduce_scatter(blocking("MPI_Reduce_scatter"), {sendbuf, recvbuf, 0, datatype, op},
                        recvcounts, comm);
}

int MPI_Ireduce_scatter(const void* sendbuf, void* recvbuf, const int* recvcounts,
                        MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Request* request) {
  return reduce_scatter(non_blocking("MPI_Ireduce_scatter", request),
                        {sendbuf, recvbuf, 0, datatype, op}, recvcounts, comm);
}

int MPI_Reduce_scatter_block(const void* sendbuf, void* recvbuf, int recvcount,
                             MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  return reduce_scatter(blocking("MPI_Reduce_scatter_block"),
                        {sendbuf, recvbuf, recvcount, datatype, op}, std::nullopt, comm);
}

int MPI_Ireduce_scatter_block(const void* sendbuf, void* recvbuf, int recvcount,
                              MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                              MPI_Request* request) {
  return reduce_scatter(non_blocking("MPI_Ireduce_scatter_block", request),
                        {sendbuf, recvbuf, recvcount, datatype, op}, std::nullopt, comm);
}

}  // extern "C"
}  // namespace toroid::mpi
