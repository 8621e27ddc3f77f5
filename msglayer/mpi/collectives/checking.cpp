#include "mpi/collectives/checking.hpp"

#include "mpi/messages/shipment.hpp"

namespace toroid::mpi {
namespace {

struct Testimony {
  std::array<char, 32> call{};
  hal::WireLong root, op, bytes;
};

struct Comparison : Pooled {
  void require_same(const char* argument, hal::WireLong Testimony::*field) const {
    const auto mine = static_cast<long long>((own.*field).get());
    const auto theirs = static_cast<long long>((other.*field).get());
    if (mine != theirs && mine != Signature::unsaid && theirs != Signature::unsaid) {
      hal::abort_job(
          1, "%s: mismatched collectives: %s is %lld here, and %lld on rank %d of the communicator",
          own.call.data(), argument, mine, theirs, incoming.label.source);
    }
  }

  void step_finished() {
    if (--steps != 0) {
      return;
    }
    if (!same_text(own.call.data(), other.call.data())) {
      hal::abort_job(1, "%s: mismatched collectives: rank %d of the communicator called %s",
                     own.call.data(), incoming.label.source, other.call.data());
    }
    require_same("the root", &Testimony::root);
    require_same("the operation's number", &Testimony::op);
    require_same("the length in bytes", &Testimony::bytes);
    --*unfinished;
    delete this;
  }

  Testimony own, other;
  msg::Transfer outgoing, incoming;
  Shipment shipment{Data::packed(&own, sizeof own)};
  unsigned steps = 1;
  std::uint32_t* unfinished = nullptr;
};

}  // namespace

void compare_calls(Call& call, const Communicator& comm, const Signature& signature, bool waits) {
  if (!call.engine().job().tuning.check_mpi) {
    return;
  }
  std::uint32_t awaited = 0;
  auto& comparison = *new Comparison;
  ++*(comparison.unfinished = waits ? &awaited : &call.library().unawaited);
  write_text(call.name(), comparison.own.call.data(), comparison.own.call.size());
  // The program's own operations have different handles on different ranks, so all are number 0.
  const int op = signature.op == Signature::unsaid ? signature.op
                 : signature.op <= MPI_NO_OP       ? signature.op - MPI_OP_NULL
                                                   : 0;
  comparison.own.root = static_cast<std::uint64_t>(signature.root);
  comparison.own.op = static_cast<std::uint64_t>(op);
  comparison.own.bytes = static_cast<std::uint64_t>(signature.bytes);

  const msg::Group& group = comm.members();
  comparison.outgoing.done = comparison.incoming.done =
      msg::completion_of<&Comparison::step_finished>(comparison);
  comparison.shipment.send(comparison.outgoing, group.rank_of(group.after(group.self, 1)),
                           comm.own_label(group.self, Communicator::Purpose::check),
                           msg::SendMode::standard);
  call.mailbox().receive(comparison.incoming,
                         comm.own_label(group.before(group.self, 1), Communicator::Purpose::check),
                         &comparison.other, sizeof(Testimony));
  comparison.steps +=
      (comparison.outgoing.finished ? 0 : 1) + (comparison.incoming.finished ? 0 : 1);
  comparison.step_finished();
  call.wait_for_count(awaited);
}

void report_leftovers(Call& call) {
  if (!call.engine().job().tuning.check_mpi) {
    return;
  }
  if (const msg::Matchable* const receive = call.mailbox().any_posted()) {
    call.fail(MPI_ERR_OTHER,
              "%s: a receive with source %d and tag %d (-1 is any) was never matched",
              receive->label.source, receive->label.tag);
  }
  if (call.library().requests != 0) {
    call.fail(MPI_ERR_OTHER, "%s: requests that were neither completed nor freed: %u",
              call.library().requests);
  }
  if (const msg::Matchable* const message = call.mailbox().any_unexpected()) {
    call.fail(MPI_ERR_OTHER, "%s: a message from rank %d with tag %d was never received",
              message->label.source, message->label.tag);
  }
}

}  // namespace toroid::mpi
