#include "mpi/collectives/planning/work.hpp"

namespace toroid::mpi {

std::byte* Work::input(const Data& data) {
  if (data.is_run) {
    return data.start;
  }
  std::byte* const copy = scratch(data.bytes);
  data.pack(0, copy, data.bytes);
  return copy;
}

std::byte* Work::output(const Data& data) {
  if (data.is_run) {
    return data.start;
  }
  std::byte* const copy = scratch(data.bytes);
  copy_back(Data::packed(copy, data.bytes), data);
  return copy;
}

void Work::copy_back(const Data& from, const Data& to) {
  copies_.add(new Copy{{}, nullptr, from, to});
}

bool Work::is_long(std::size_t bytes) { return bytes > hal::personality().tuning.eager_limit; }

msg::Cargo Work::cargo(const Data& data) {
  return {
      data.start, data.bytes,
      data.is_run || data.bytes == 0 ? nullptr : strided_.add(new Strided{data}).shipment.packer()};
}

void Work::send(std::uint32_t peer, const Data& data) { legs_.add(new Leg{peer, data, false}); }

void Work::receive(std::uint32_t peer, const Data& data) { legs_.add(new Leg{peer, data, true}); }

void Work::spread(const Data& own, const Data& other) {
  const msg::Group& members = comm_->members();
  receive(members.self % comm_->peers.size, other);
  for (std::uint32_t peer = members.self; peer < comm_->peers.size; peer += members.size) {
    send(peer, own);
  }
}

msg::Collective& Work::team_step() {
  return team_step_.emplace(*comm_->team, msg::completion_of<&Work::exchange>(*this));
}

void Work::go() {
  if (!team_step_) {
    exchange();
  }
}

void Work::exchange() {
  for (Leg& leg : legs_) {
    leg.transfer.done = msg::completion_of<&Work::leg_finished>(*this);
    if (leg.transfer.is_receive) {
      leg.shipment.receive(leg.transfer, {comm_->context + 2, as_int(leg.peer), tag_});
    } else {
      leg.shipment.send(leg.transfer, comm_->peers.rank_of(leg.peer),
                        {comm_->context + 2, comm_->self, tag_}, msg::SendMode::standard);
    }
    unfinished_ += leg.transfer.finished ? 0 : 1;
  }
  leg_finished();
}

void Work::leg_finished() {
  if (--unfinished_ == 0) {
    for (const Copy& copy : copies_) {
      copy.from.copy_to(copy.to);
    }
    arrived();
    request->transfer.finish();
  }
}

void Work::report(Call& call, MPI_Status* status) {
  write_status(status, {0, MPI_ANY_SOURCE, MPI_ANY_TAG}, 0);
  const msg::Transfer* overrun = team_step_ ? team_step_->overrun() : nullptr;
  for (const Leg& leg : legs_) {
    overrun = leg.transfer.bytes > leg.transfer.capacity ? &leg.transfer : overrun;
  }
  if (overrun != nullptr) {
    call.report_to(comm_.get());
    call.refuse_truncation(*overrun);
    call.report_to(nullptr);
  }
}

void Work::cancel(Call& call) {
  call.require(false, MPI_ERR_REQUEST, "a collective cannot be cancelled");
}

hal::Waiting Work::waiting(const char* call) const {
  if (team_step_ && !team_step_->finished()) {
    return team_step_->waiting(call);
  }
  hal::Waiting note =
      legs_.find([](const Leg& leg) { return !leg.transfer.finished; })->transfer.waiting(call);
  note.tag = hal::Waiting::unknown;
  return note;
}

}  // namespace toroid::mpi
