// Sends and receives. Plain data in standard mode go straight to the mailbox; the rest are parcels.
#include "mpi/base/quick_call.hpp"
#include "mpi/messages/parcel.hpp"

namespace toroid::mpi {
namespace {

int ranks_after(const QuickCall& call, int peer) {
  return as_int(call.comm->peers.size - 1 - as_count(peer));
}

/// Negative for what is below a wildcard, and for INT_MAX, which takes the long way.
int unless_any(int number) { return as_int(as_count(number) + 1); }

[[gnu::always_inline]] inline bool is_plain_send(QuickCall& call, const Arguments& given) {
  return call.finds(given.comm, given.datatype, given.count) &&
         call.is_plain(given.buffer, given.tag, given.peer, ranks_after(call, given.peer));
}

[[gnu::always_inline]] inline bool is_plain_receive(QuickCall& call, const Arguments& given) {
  return call.finds(given.comm, given.datatype, given.count) &&
         call.is_plain(given.buffer, unless_any(given.tag), unless_any(given.peer),
                       ranks_after(call, given.peer));
}

[[gnu::always_inline]] inline void send_plain(const QuickCall& call, const Arguments& given,
                                              msg::Transfer& transfer) {
  const Communicator& comm = *call.comm;
  call.mailbox().send(transfer, comm.peers.rank_of(as_count(given.peer)),
                      {comm.context, comm.self, given.tag}, given.buffer, call.bytes,
                      msg::SendMode::standard);
}

[[gnu::always_inline]] inline void receive_plain(const QuickCall& call, const Arguments& given,
                                                 msg::Transfer& transfer) {
  call.mailbox().receive(transfer, {call.comm->context, given.peer, given.tag},
                         const_cast<void*>(given.buffer), call.bytes);
}

[[gnu::always_inline]] inline void wait(const QuickCall& call, const char* name,
                                        const msg::Transfer& transfer) {
  call.engine().wait_until([&] { return transfer.finished; },
                           [&] { return transfer.waiting(name); });
}

[[gnu::cold]] int report_truncated(const char* name, const msg::Transfer& transfer,
                                   MPI_Status* status) {
  Call call{name};
  report_transfer(call, transfer, status);
  return call.result();
}

[[gnu::always_inline]] inline int report_plain(const char* name, const msg::Transfer& transfer,
                                               MPI_Status* status) {
  if (transfer.bytes > transfer.capacity) [[unlikely]] {
    return report_truncated(name, transfer, status);
  }
  write_status(status, transfer.label, transfer.bytes);
  return MPI_SUCCESS;
}

// These take the arguments by value, and not const, so that the plain way need not keep them in
// memory.
[[gnu::noinline]] int blocking(const char* name, Arguments given,
                               MPI_Status* status = MPI_STATUS_IGNORE) {
  Call call{name};
  return complete(call, start_parcel(call, Parcel::checked(call, given)), status);
}

[[gnu::noinline]] int non_blocking(const char* name, Arguments given, MPI_Request* handle) {
  Call call{name};
  Parcel* const parcel = Parcel::checked(call, given);
  call.require_pointer(handle, "request");
  Request* const request = start_parcel(call, parcel);
  return call.failed() ? complete(call, request, MPI_STATUS_IGNORE)
                       : call.give(handle, "request", request);
}

int persistent(const char* name, const Arguments& given, MPI_Request* handle) {
  Call call{name};
  const Ref<Parcel> parcel = Parcel::checked(call, given);
  if (call.require_pointer(handle, "request") && parcel) {
    parcel->persistent = true;
    *handle = &new_request(call, *parcel);
    (*handle)->inactive = (*handle)->transfer.finished = true;
    --call.library().requests;
  }
  return call.result();
}

/// With `in_place`, what is sent is a copy, since the receive overwrites it.
[[gnu::noinline]] int send_and_receive(const char* name, Arguments out, Arguments in, bool in_place,
                                       MPI_Status* status) {
  Call call{name};
  Ref<Parcel> outgoing = Parcel::checked(call, out);
  const Ref<Parcel> incoming = Parcel::checked(call, in);
  Array<std::byte> copy;
  if (in_place && !call.failed()) {
    copy = outgoing->shipment.data().pack();
    const Ref<Parcel> original =
        std::exchange(outgoing, new Parcel{Data::packed(copy.data(), copy.size()), out.mode});
    outgoing->label = original->label;
    outgoing->receiver = original->receiver;
  }
  Request* const sent = start_parcel(call, outgoing.get());
  complete(call, start_parcel(call, incoming.get()), status);
  return complete(call, sent, MPI_STATUS_IGNORE);
}

}  // namespace

extern "C" {

int MPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  QuickCall call;
  Arguments given{buf, count, datatype, dest, tag, comm, Mode::standard};
  if (!is_plain_send(call, given)) [[unlikely]] {
    return blocking("MPI_Send", given);
  }
  msg::Transfer transfer;
  transfer.done.function = nullptr;
  send_plain(call, given, transfer);
  wait(call, "MPI_Send", transfer);
  return MPI_SUCCESS;
}

int MPI_Recv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status* status) {
  QuickCall call;
  Arguments given{buf, count, datatype, source, tag, comm, Mode::receive};
  if (!is_plain_receive(call, given)) [[unlikely]] {
    return blocking("MPI_Recv", given, status);
  }
  msg::Transfer transfer;
  transfer.done.function = nullptr;
  receive_plain(call, given, transfer);
  wait(call, "MPI_Recv", transfer);
  return report_plain("MPI_Recv", transfer, status);
}

int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request* request) {
  QuickCall call;
  Arguments given{buf, count, datatype, dest, tag, comm, Mode::standard};
  if (!is_plain_send(call, given) || request == nullptr) [[unlikely]] {
    return non_blocking("MPI_Isend", given, request);
  }
  *request = &new_request(call.engine(), call.library());
  send_plain(call, given, (*request)->transfer);
  return MPI_SUCCESS;
}

int MPI_Irecv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request* request) {
  QuickCall call;
  Arguments given{buf, count, datatype, source, tag, comm, Mode::receive};
  if (!is_plain_receive(call, given) || request == nullptr) [[unlikely]] {
    return non_blocking("MPI_Irecv", given, request);
  }
  *request = &new_request(call.engine(), call.library());
  receive_plain(call, given, (*request)->transfer);
  return MPI_SUCCESS;
}

int MPI_Sendrecv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                 void* recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                 MPI_Comm comm, MPI_Status* status) {
  constexpr const char* name = "MPI_Sendrecv";
  QuickCall sending;
  QuickCall receiving;
  Arguments out{sendbuf, sendcount, sendtype, dest, sendtag, comm, Mode::standard};
  Arguments in{recvbuf, recvcount, recvtype, source, recvtag, comm, Mode::receive};
  if (!is_plain_send(sending, out) || !is_plain_receive(receiving, in)) [[unlikely]] {
    return send_and_receive(name, out, in, false, status);
  }
  msg::Transfer outgoing;
  msg::Transfer incoming;
  outgoing.done.function = incoming.done.function = nullptr;
  send_plain(sending, out, outgoing);
  receive_plain(receiving, in, incoming);
  wait(receiving, name, incoming);
  wait(sending, name, outgoing);
  return report_plain(name, incoming, status);
}

int MPI_Sendrecv_replace(void* buf, int count, MPI_Datatype datatype, int dest, int sendtag,
                         int source, int recvtag, MPI_Comm comm, MPI_Status* status) {
  return send_and_receive(
      "MPI_Sendrecv_replace", {buf, count, datatype, dest, sendtag, comm, Mode::standard},
      {buf, count, datatype, source, recvtag, comm, Mode::receive}, true, status);
}

int MPI_Ssend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  return blocking("MPI_Ssend", {buf, count, datatype, dest, tag, comm, Mode::synchronous});
}

int MPI_Issend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request* request) {
  return non_blocking("MPI_Issend", {buf, count, datatype, dest, tag, comm, Mode::synchronous},
                      request);
}

int MPI_Ssend_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                   MPI_Comm comm, MPI_Request* request) {
  return persistent("MPI_Ssend_init", {buf, count, datatype, dest, tag, comm, Mode::synchronous},
                    request);
}

int MPI_Bsend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  return blocking("MPI_Bsend", {buf, count, datatype, dest, tag, comm, Mode::buffered});
}

int MPI_Ibsend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request* request) {
  return non_blocking("MPI_Ibsend", {buf, count, datatype, dest, tag, comm, Mode::buffered},
                      request);
}

int MPI_Bsend_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                   MPI_Comm comm, MPI_Request* request) {
  return persistent("MPI_Bsend_init", {buf, count, datatype, dest, tag, comm, Mode::buffered},
                    request);
}

// Ready mode gains nothing here: an eager message needs no handshake anyway.
int MPI_Rsend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  return blocking("MPI_Rsend", {buf, count, datatype, dest, tag, comm, Mode::standard});
}

int MPI_Irsend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request* request) {
  return non_blocking("MPI_Irsend", {buf, count, datatype, dest, tag, comm, Mode::standard},
                      request);
}

int MPI_Rsend_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                   MPI_Comm comm, MPI_Request* request) {
  return persistent("MPI_Rsend_init", {buf, count, datatype, dest, tag, comm, Mode::standard},
                    request);
}

int MPI_Send_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request* request) {
  return persistent("MPI_Send_init", {buf, count, datatype, dest, tag, comm, Mode::standard},
                    request);
}

int MPI_Recv_init(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  return persistent("MPI_Recv_init", {buf, count, datatype, source, tag, comm, Mode::receive},
                    request);
}

}  // extern "C"
}  // namespace toroid::mpi
