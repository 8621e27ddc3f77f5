// Sends, receives and probes.
#include "mpi/call.hpp"

using toroid::mpi::Call;
using toroid::mpi::Communicator;
namespace hal = toroid::hal;
namespace msg = toroid::msg;

namespace {

constexpr msg::Label from_nobody{0, MPI_PROC_NULL, MPI_ANY_TAG};

[[gnu::always_inline]] inline void start_send(const Call& call, msg::Transfer& transfer,
                                              const void* buffer, int count, MPI_Datatype datatype,
                                              int dest, int tag, MPI_Comm handle,
                                              msg::SendMode mode) {
  const Communicator& comm = call.communicator(handle);
  const std::uint32_t bytes = call.bytes(buffer, count, datatype);
  call.require(tag >= 0, "tag", tag, "a tag that can be sent");
  transfer.done.function = nullptr;
  if (dest == MPI_PROC_NULL) [[unlikely]] {
    transfer.is_receive = false;
    transfer.bytes = transfer.capacity = 0;
    transfer.finished = true;
    return;
  }
  const msg::Rank to = comm.group.rank_of(call.member(comm, "dest", dest));
  const msg::Label label{comm.context, static_cast<std::int32_t>(comm.group.self), tag};
  call.mailbox().send(transfer, to, label, buffer, bytes, mode);
}

[[gnu::always_inline]] inline msg::Label wanted_label(const Call& call, int source, int tag,
                                                      MPI_Comm handle) {
  const Communicator& comm = call.communicator(handle);
  call.require(tag >= MPI_ANY_TAG, "tag", tag, "a tag or MPI_ANY_TAG");
  if (source != MPI_ANY_SOURCE && source != MPI_PROC_NULL) {
    source = static_cast<int>(call.member(comm, "source", source));
  }
  return {comm.context, source, tag};
}

[[gnu::always_inline]] inline void start_receive(const Call& call, msg::Transfer& transfer,
                                                 void* buffer, int count, MPI_Datatype datatype,
                                                 int source, int tag, MPI_Comm comm) {
  const msg::Label label = wanted_label(call, source, tag, comm);
  const std::uint32_t capacity = call.bytes(buffer, count, datatype);
  transfer.done.function = nullptr;
  if (source == MPI_PROC_NULL) [[unlikely]] {
    transfer.is_receive = transfer.finished = true;
    transfer.label = from_nobody;
    transfer.bytes = transfer.capacity = 0;
    return;
  }
  call.mailbox().receive(transfer, label, buffer, capacity);
}

msg::Transfer& new_request(const Call& call, MPI_Request* handle) {
  auto& request = call.engine().pool().make<MPI_Request_object>();
  call.at(handle, "request") = &request;
  return request.transfer;
}

bool probe(const Call& call, const msg::Label& label, MPI_Status* status) {
  if (label.source == MPI_PROC_NULL) {
    Call::fill(status, from_nobody, 0);
    return true;
  }
  const msg::Unexpected* message = call.mailbox().probe(label);
  if (message != nullptr) {
    Call::fill(status, message->label, message->bytes);
  }
  return message != nullptr;
}

hal::Waiting waiting_for(const Call& call, const msg::Label& label) {
  return {call.name(), hal::Waiting::For::message, label.source, label.tag};
}

}  // namespace

int MPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  const Call call{"MPI_Send"};
  msg::Transfer transfer;
  start_send(call, transfer, buf, count, datatype, dest, tag, comm, msg::SendMode::standard);
  call.wait(transfer);
  return MPI_SUCCESS;
}

int MPI_Ssend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  const Call call{"MPI_Ssend"};
  msg::Transfer transfer;
  start_send(call, transfer, buf, count, datatype, dest, tag, comm, msg::SendMode::synchronous);
  call.wait(transfer);
  return MPI_SUCCESS;
}

int MPI_Recv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status* status) {
  const Call call{"MPI_Recv"};
  msg::Transfer transfer;
  start_receive(call, transfer, buf, count, datatype, source, tag, comm);
  call.wait(transfer);
  call.conclude(transfer, status);
  return MPI_SUCCESS;
}

int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request* request) {
  const Call call{"MPI_Isend"};
  start_send(call, new_request(call, request), buf, count, datatype, dest, tag, comm,
             msg::SendMode::standard);
  return MPI_SUCCESS;
}

int MPI_Issend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request* request) {
  const Call call{"MPI_Issend"};
  start_send(call, new_request(call, request), buf, count, datatype, dest, tag, comm,
             msg::SendMode::synchronous);
  return MPI_SUCCESS;
}

int MPI_Irecv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request* request) {
  const Call call{"MPI_Irecv"};
  start_receive(call, new_request(call, request), buf, count, datatype, source, tag, comm);
  return MPI_SUCCESS;
}

int MPI_Sendrecv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                 void* recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                 MPI_Comm comm, MPI_Status* status) {
  const Call call{"MPI_Sendrecv"};
  msg::Transfer outgoing;
  msg::Transfer incoming;
  start_send(call, outgoing, sendbuf, sendcount, sendtype, dest, sendtag, comm,
             msg::SendMode::standard);
  start_receive(call, incoming, recvbuf, recvcount, recvtype, source, recvtag, comm);
  call.wait(incoming);
  call.wait(outgoing);
  call.conclude(incoming, status);
  return MPI_SUCCESS;
}

int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status* status) {
  const Call call{"MPI_Probe"};
  const msg::Label label = wanted_label(call, source, tag, comm);
  call.engine().wait_until([&] { return probe(call, label, status); },
                           [&] { return waiting_for(call, label); });
  return MPI_SUCCESS;
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
  const Call call{"MPI_Iprobe"};
  const msg::Label label = wanted_label(call, source, tag, comm);
  const bool found = call.engine().test([&] { return probe(call, label, status); },
                                        [&] { return waiting_for(call, label); });
  call.at(flag, "flag") = found ? 1 : 0;
  return MPI_SUCCESS;
}

int MPI_Get_count(const MPI_Status* status, MPI_Datatype datatype, int* count) {
  const Call call{"MPI_Get_count"};
  const unsigned bytes = call.at(status, "status").toroid_bytes;
  const unsigned extent = call.datatype(datatype).extent;
  call.at(count, "count") = bytes % extent == 0 ? static_cast<int>(bytes / extent) : MPI_UNDEFINED;
  return MPI_SUCCESS;
}
