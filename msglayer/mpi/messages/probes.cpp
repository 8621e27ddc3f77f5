// Probes, and the receives of messages that a matched probe has set aside.
#include "mpi/messages/parcel.hpp"

namespace toroid::mpi {
namespace {

struct Message : Object {
  msg::Unexpected* arrived = nullptr;
};

enum class Patience : std::uint8_t { waits, looks_once };

/// Returns whether there is a message.
bool probe(Call& call, const msg::Label& label, Patience patience, MPI_Status* status) {
  const msg::Unexpected* message = nullptr;
  const auto found = [&] { return (message = call.mailbox().probe(label)) != nullptr; };
  const auto describe = [&] {
    return hal::Waiting{call.name(), hal::Waiting::For::message, label.source, label.tag};
  };
  if (call.failed()) {
    return false;
  }
  if (label.source == MPI_PROC_NULL) {
    write_status(status, label, 0);
    return true;
  }
  if (patience == Patience::waits) {
    call.engine().wait_until(found, describe);
  } else if (!call.engine().test(found, describe)) {
    return false;
  }
  write_status(status, message->label, message->bytes);
  return true;
}

bool probe_and_match(Call& call, const msg::Label& label, Patience patience, MPI_Message* handle,
                     MPI_Status* status) {
  call.require_pointer(handle, "message");
  if (!probe(call, label, patience, status)) {
    return false;
  }
  *handle = MPI_MESSAGE_NO_PROC;
  if (label.source != MPI_PROC_NULL) {
    auto* const message = new Message;
    message->arrived = call.mailbox().set_aside(label);
    *handle = call.library().messages.issue(*message);
  }
  return true;
}

/// Null if the call fails.
Request* receive_matched(Call& call, void* buffer, int count, MPI_Datatype datatype,
                         MPI_Message* handle) {
  const Ref<Parcel> parcel = new Parcel{call.data(buffer, count, datatype), Mode::receive};
  if (call.handle_at(handle, "message") == MPI_MESSAGE_NO_PROC) {
    call.give(handle, "message", MPI_MESSAGE_NULL);
    return start_parcel(call, parcel.get());
  }
  auto* const message =
      call.find<Message>(call.library().messages, call.handle_at(handle, "message"), MPI_ERR_ARG,
                         "message", "a matched message");
  if (call.failed()) {
    return nullptr;
  }
  Request& request = new_request(call, *parcel);
  parcel->shipment.receive(request.transfer, *message->arrived);
  call.library().messages.withdraw(*message, *handle);
  return &request;
}

}  // namespace

extern "C" {

int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status* status) {
  Call call{"MPI_Probe"};
  probe(call, wanted_label(call, source, tag, comm), Patience::waits, status);
  return call.result();
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
  Call call{"MPI_Iprobe"};
  return call.give(
      flag, "flag",
      probe(call, wanted_label(call, source, tag, comm), Patience::looks_once, status));
}

int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  Call call{"MPI_Mprobe"};
  probe_and_match(call, wanted_label(call, source, tag, comm), Patience::waits, message, status);
  return call.result();
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
                MPI_Status* status) {
  Call call{"MPI_Improbe"};
  const msg::Label label = wanted_label(call, source, tag, comm);
  call.require_pointer(flag, "flag");
  return call.give(flag, "flag",
                   probe_and_match(call, label, Patience::looks_once, message, status));
}

int MPI_Mrecv(void* buf, int count, MPI_Datatype datatype, MPI_Message* message,
              MPI_Status* status) {
  Call call{"MPI_Mrecv"};
  return complete(call, receive_matched(call, buf, count, datatype, message), status);
}

int MPI_Imrecv(void* buf, int count, MPI_Datatype datatype, MPI_Message* message,
               MPI_Request* request) {
  Call call{"MPI_Imrecv"};
  call.require_pointer(request, "request");
  return call.give(request, "request", receive_matched(call, buf, count, datatype, message));
}

}  // extern "C"
}  // namespace toroid::mpi
