// Buffered sends. The attached buffer holds only their data; their records are in the pool.
#include "mpi/messages/parcel.hpp"

namespace toroid::mpi {

struct BufferedSend : Pooled {
  BufferedSend(std::byte* start, std::size_t bytes) : shipment{Data::packed(start, bytes)} {}

  void finished() {
    Library& library = Library::get();
    BufferedSend** place = &library.buffered_sends;
    while (*place != this) {
      place = &(*place)->next;
    }
    *place = next;
    --library.unawaited;
    delete this;
  }

  BufferedSend* next = nullptr;
  Shipment shipment;
  msg::Transfer transfer;
};

namespace {

/// Takes the first gap that is long enough. Null if there is none.
BufferedSend* reserve(Library& library, std::size_t bytes) {
  std::byte* start = library.send_buffer.data();
  for (BufferedSend** place = &library.buffered_sends;; place = &(*place)->next) {
    const std::byte* const end = *place != nullptr ? (*place)->shipment.data().start
                                                   : std::to_address(library.send_buffer.end());
    if (static_cast<std::size_t>(end - start) >= bytes) {
      auto* const send = new BufferedSend{start, bytes};
      send->next = std::exchange(*place, send);
      return send;
    }
    if (*place == nullptr) {
      return nullptr;
    }
    start = (*place)->shipment.data().start + (*place)->shipment.data().bytes;
  }
}

}  // namespace

void send_buffered(Call& call, const Parcel& parcel, msg::Transfer& receipt) {
  const Data& data = parcel.shipment.data();
  Library& library = call.library();
  receipt.finished = true;
  BufferedSend* send = nullptr;
  while ((send = reserve(library, data.bytes)) == nullptr) {
    if (call.engine().advance() == 0) {
      call.fail(MPI_ERR_BUFFER, "%s: the attached buffer of %zu bytes has no room for %zu more",
                library.send_buffer.size(), data.bytes);
      return;
    }
  }
  data.copy_to(send->shipment.data());
  ++library.unawaited;
  send->transfer.done = msg::completion_of<&BufferedSend::finished>(*send);
  send->shipment.send(send->transfer, parcel.receiver, parcel.label, msg::SendMode::standard);
  receipt.label = parcel.label;
  receipt.receiver = parcel.receiver;
  receipt.serial = send->transfer.serial;
  if (send->transfer.finished) {
    send->finished();
  }
}

extern "C" {

int MPI_Buffer_attach(void* buffer, int size) {
  Call call{"MPI_Buffer_attach"};
  call.require(call.library().send_buffer.empty(), MPI_ERR_BUFFER, "a buffer is attached already");
  const auto room = call.array(static_cast<std::byte*>(buffer), call.count(size, "size"), "buffer");
  if (!call.failed()) {
    call.library().send_buffer = room;
  }
  return call.result();
}

int MPI_Buffer_detach(void* buffer_addr, int* size) {
  Call call{"MPI_Buffer_detach"};
  Library& library = call.library();
  call.engine().wait_until([&] { return library.buffered_sends == nullptr; },
                           [&] { return library.buffered_sends->transfer.waiting(call.name()); });
  call.give(static_cast<void**>(buffer_addr), "buffer_addr", library.send_buffer.data());
  if (call.give(size, "size", library.send_buffer.size()) == MPI_SUCCESS) {
    library.send_buffer = {};
  }
  return call.result();
}

}  // extern "C"
}  // namespace toroid::mpi
