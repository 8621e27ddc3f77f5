// Manytomany. A round on a connection ends on a count of pieces, whichever slots they fill.
#include <dcmf_multisend.h>

#include "dcmf/pieces.hpp"
#include "dcmf/receive.hpp"

using namespace toroid;        // NOLINT(google-build-using-namespace): the calls must be global.
using namespace toroid::dcmf;  // NOLINT(google-build-using-namespace)

namespace {

constexpr const char* name = "DCMF_Manytomany";

struct Address {
  hal::WireWord connection, slot;
};

struct Round {
  bool open;
  unsigned awaited;
  char* buffer;
  unsigned* lengths;
  unsigned* displacements;
  unsigned slots;
  unsigned own_slot;
  DCMF_Callback_t done;
};

struct ManyRegistration : Receiver {
  DCMF_Manytomany_Configuration_t configuration;
  Round* rounds;
};

/// Pieces of one round overlap, so each needs a request that the program does not provide.
struct Arrival {
  DCMF_Request_t storage;
  Round* round;
};

void open(Round& round, const DCMF_Manytomany_Configuration_t& configuration, unsigned connection) {
  round = {};
  unsigned* counters = nullptr;
  configuration.cb_recv(connection, configuration.arg, &round.buffer, &round.lengths,
                        &round.displacements, &counters, &round.slots, &round.own_slot,
                        &round.done);
  round.open = true;
  for (unsigned slot = 0; slot < round.slots; ++slot) {
    round.awaited += slot != round.own_slot && round.lengths[slot] != 0 ? 1 : 0;
  }
}

void piece_arrived(void* context, DCMF_Error_t* /*error*/) {
  auto& arrival = *static_cast<Arrival*>(context);
  Round& round = *arrival.round;
  Messager::get().engine.pool().discard(arrival);
  if (--round.awaited == 0) {
    round.open = false;
    call(round.done);
  }
}

Reception& place_piece(const Receiver& receiver, const msg::Envelope& envelope) {
  const auto& registration = static_cast<const ManyRegistration&>(receiver);
  const auto& address = *static_cast<const Address*>(envelope.info);
  const unsigned connection = address.connection.get();
  const unsigned slot = address.slot.get();
  require(connection < registration.configuration.nconnections, name, "a sender's conn_id",
          connection, "not a connection here");
  Round& round = registration.rounds[connection];
  if (!round.open) {
    open(round, registration.configuration, connection);
  }
  require(slot < round.slots, name, "a sender's slot", slot, "not a slot here");
  // What a rank sends to its own slot was not counted, but the round must not end in the middle of
  // it.
  round.awaited +=
      slot == round.own_slot && envelope.source == receiver.messager->engine.job().rank ? 1 : 0;

  auto& arrival = receiver.messager->engine.pool().make<Arrival>();
  arrival.round = &round;
  return Reception::in(&arrival.storage, *receiver.messager, envelope,
                       round.buffer + round.displacements[slot], round.lengths[slot],
                       {piece_arrived, &arrival});
}

struct ManyRequest : Multisend {
  msg::Dispatch dispatch;
  bool sequential;
  unsigned connection, slot, pieces;
  const char* buffer;
  const unsigned *slots, *lengths, *displacements, *ranks, *permutation;

  static void send(Request& request) {
    auto& self = static_cast<ManyRequest&>(request);
    const msg::Job& job = self.messager->engine.job();
    self.begin();
    for (unsigned turn = 0; turn < self.pieces; ++turn) {
      const unsigned index = self.permutation != nullptr ? self.permutation[turn] : turn;
      require(index < self.pieces, name, "an entry of permutation", index, "not less than nranks");
      require_message(name, self.lengths[index], 0);
      const Address address{self.connection, self.slots != nullptr ? self.slots[index] : self.slot};
      const msg::Message message{self.dispatch, &address, sizeof address,
                                 self.buffer + self.displacements[index], self.lengths[index]};
      if (message.bytes != 0) {
        msg::Peer& peer = peer_at(self.messager->engine, self.ranks[index], name);
        send_piece(*self.messager, peer, false, message,
                   self.sequential ? msg::pushing_protocol_for(job, message)
                                   : msg::protocol_for(job, peer, message),
                   self.sequential, &self);
      }
    }
    self.end();
  }
};

}  // namespace

DCMF_Result DCMF_Manytomany_register(DCMF_Protocol_t* protocol,
                                     DCMF_Manytomany_Configuration_t* configuration) {
  const hal::InterruptMask mask;
  if (configuration->cb_recv == nullptr || configuration->nconnections == 0) {
    return DCMF_INVAL;
  }
  auto& registration = register_in<ManyRegistration>(protocol, Registration::Kind::many_to_many);
  registration.configuration = *configuration;
  registration.rounds =
      static_cast<Round*>(hal::allocate(configuration->nconnections * sizeof(Round)));
  registration.place = place_piece;
  registration.listen(1);
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Manytomany(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                            DCMF_Callback_t cb_done, DCMF_Consistency consistency, unsigned conn_id,
                            unsigned use_vector, unsigned slot, unsigned* slot_vector,
                            const char* sndbuf, unsigned* sndlens, unsigned* sdispls,
                            unsigned* /*sndcounters*/, unsigned* ranks, unsigned* permutation,
                            unsigned nranks) {
  const hal::InterruptMask mask;
  const auto& registration = registered<Receiver>(protocol, Registration::Kind::many_to_many, name);
  auto& self = build_in<ManyRequest>(request);
  static_cast<Request&>(self) = {ManyRequest::send, registration.messager, cb_done};
  self.dispatch = registration.dispatch;
  self.sequential = consistency == DCMF_SEQUENTIAL_CONSISTENCY;
  self.connection = conn_id;
  self.slot = slot;
  self.slots = use_vector != 0 ? slot_vector : nullptr;
  self.pieces = nranks;
  self.buffer = sndbuf;
  self.lengths = sndlens;
  self.displacements = sdispls;
  self.ranks = ranks;
  self.permutation = permutation;
  ManyRequest::send(self);
  return DCMF_SUCCESS;
}
