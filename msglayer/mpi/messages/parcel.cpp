#include "mpi/messages/parcel.hpp"

namespace toroid::mpi {

static_assert(MPI_ANY_SOURCE == msg::Label::any && MPI_ANY_TAG == msg::Label::any);

msg::Label wanted_label(Call& call, int source, int tag, MPI_Comm comm) {
  const Communicator& object = call.communicator(comm);
  call.require(tag >= MPI_ANY_TAG, MPI_ERR_TAG, "tag", tag, "a tag or MPI_ANY_TAG");
  if (source != MPI_ANY_SOURCE && source != MPI_PROC_NULL) {
    call.member(object.peers, source, "source");
  }
  return {object.context, source, source != MPI_PROC_NULL ? tag : MPI_ANY_TAG};
}

Parcel* Parcel::checked(Call& call, const Arguments& given) {
  const Communicator& comm = call.communicator(given.comm);
  msg::Label label{comm.context, MPI_PROC_NULL, given.tag};
  msg::Rank receiver{};
  if (given.mode == Mode::receive) {
    label = wanted_label(call, given.peer, given.tag, given.comm);
  } else if (given.peer != MPI_PROC_NULL) {
    call.require(given.tag >= 0, MPI_ERR_TAG, "tag", given.tag, "a tag that can be sent");
    label.source = comm.self;
    receiver = comm.peers.rank_of(call.member(comm.peers, given.peer, "dest"));
  }
  const Data data = call.data(given.buffer, given.count, given.datatype);
  if (call.failed()) {
    return nullptr;
  }
  auto* const parcel = new Parcel{data, given.mode};
  parcel->label = label;
  parcel->receiver = receiver;
  return parcel;
}

void Parcel::start(Call& call) {
  msg::Transfer& transfer = request->transfer;
  if (label.source == MPI_PROC_NULL) {
    transfer.finished = true;
  } else if (mode == Mode::receive) {
    shipment.receive(transfer, label);
  } else if (mode == Mode::buffered) {
    send_buffered(call, *this, transfer);
  } else {
    shipment.send(transfer, receiver, label,
                  mode == Mode::synchronous ? msg::SendMode::synchronous : msg::SendMode::standard);
  }
}

Request* start_parcel(Call& call, Parcel* parcel) {
  const Ref<Parcel> until_attached{parcel};
  if (call.failed()) {
    return nullptr;
  }
  Request& request = new_request(call, *parcel);
  parcel->start(call);
  return &request;
}

}  // namespace toroid::mpi
