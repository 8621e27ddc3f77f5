// Multicast. A message's info is the caller's quads, then the connection's number.
#include <dcmf_multisend.h>

#include <bit>

#include "dcmf/pieces.hpp"
#include "dcmf/receive.hpp"

using namespace toroid;        // NOLINT(google-build-using-namespace): the calls must be global.
using namespace toroid::dcmf;  // NOLINT(google-build-using-namespace)

namespace {

constexpr const char* name = "DCMF_Multicast";

struct MulticastRegistration : Receiver {
  DCMF_Multicast_Configuration_t configuration;
};

Reception& place_multicast(const Receiver& receiver, const msg::Envelope& envelope) {
  const auto& configuration = static_cast<const MulticastRegistration&>(receiver).configuration;
  const auto* const quads = static_cast<const DCQuad*>(envelope.info);
  const unsigned connection =
      reinterpret_cast<const hal::WireWord*>(quads + quads_in(envelope))->get();
  unsigned capacity = 0;
  unsigned pipeline_width = 0;
  char* buffer = nullptr;
  DCMF_Callback_t done{};
  DCMF_Request_t* const storage = configuration.cb_recv(
      quads, quads_in(envelope), torus::index_of(envelope.source), envelope.bytes, connection,
      configuration.clientdata, &capacity, &buffer, &pipeline_width, &done);
  return Reception::in(storage, *receiver.messager, envelope, buffer, capacity, done);
}

/// Every node on the way gets a copy, so each must have a rank to take it.
bool is_line(const msg::Job& job, torus::Direction way, msg::Rank last) {
  const torus::Place end = job.map.place_of(last);
  torus::Place place{job.place.node, end.core};
  for (std::uint32_t hop = 1; hop < job.shape.size[torus::axis_of(way)]; ++hop) {
    if (!job.shape.has_link(place.node, way)) {
      return false;
    }
    place.node = job.shape.neighbour(place.node, way);
    if (place == end || torus::index_of(job.map.rank_at(place)) >= job.ranks) {
      return place == end;
    }
  }
  return false;
}

torus::Direction way_of_line(const msg::Job& job, msg::Rank last, unsigned opcode) {
  require(std::has_single_bit(opcode) && opcode <= DCMF_LINE_BCAST_XP, name, "an opcode", opcode,
          "not one of DCMF_Opcode_t");
  const torus::Direction way =
      torus::directions[static_cast<unsigned>(std::countr_zero(DCMF_LINE_BCAST_XP / opcode))];
  require(is_line(job, way, last), name, "rank", torus::index_of(last),
          "not at the end of a line of ranks in that direction");
  return way;
}

struct MulticastRequest : Multisend {
  DCMF_Multicast_t arguments;
  msg::Dispatch dispatch;
  std::array<DCQuad, most_quads + 1> info;

  static void send(Request& request) {
    auto& self = static_cast<MulticastRequest&>(request);
    const DCMF_Multicast_t& arguments = self.arguments;
    Messager& messager = *self.messager;
    const msg::Job& job = messager.engine.job();
    const auto info_bytes =
        static_cast<std::uint32_t>(arguments.count * sizeof(DCQuad) + sizeof(hal::WireWord));
    const msg::Message message{self.dispatch, self.info.data(), info_bytes, arguments.src,
                               arguments.bytes};
    // Pushed, so that two messages on a connection never overlap: programs keep one request for
    // each.
    const msg::Protocol& protocol = msg::pushing_protocol_for(job, message);
    const bool sequential = arguments.consistency == DCMF_SEQUENTIAL_CONSISTENCY;

    self.begin();
    for (unsigned index = 0; index < arguments.nranks; ++index) {
      msg::Peer& peer = peer_at(messager.engine, arguments.ranks[index], name);
      if (arguments.opcodes == nullptr || arguments.opcodes[index] == DCMF_PT_TO_PT_SEND) {
        send_piece(messager, peer, false, message, protocol, sequential, &self);
        continue;
      }
      const torus::Direction way = way_of_line(job, peer.rank, arguments.opcodes[index]);
      if (hal::personality().has_detours) {
        // Routers deposit nothing, so each rank of the line gets a message of its own.
        for (torus::Place place = job.map.place_of(peer.rank); place.node != job.place.node;
             place.node = job.shape.neighbour(place.node, torus::opposite(way))) {
          msg::Peer& member =
              peer_at(messager.engine, torus::index_of(job.map.rank_at(place)), name);
          send_piece(messager, member, false, message, protocol, sequential, &self);
        }
      } else {
        msg::Peer line =
            messager.engine.peer_by_way(peer, peer.route.hinted(way).depositing(), way);
        send_piece(messager, line, true, message, protocol, sequential, &self);
      }
    }
    self.end();
  }
};

}  // namespace

DCMF_Result DCMF_Multicast_register(DCMF_Protocol_t* protocol,
                                    DCMF_Multicast_Configuration_t* configuration) {
  const hal::InterruptMask mask;
  if (configuration->protocol != DCMF_MEMFIFO_DMA_MSEND_PROTOCOL) {
    return DCMF_UNIMPL;
  }
  if (configuration->cb_recv == nullptr) {
    return DCMF_INVAL;
  }
  auto& registration = register_in<MulticastRegistration>(protocol, Registration::Kind::multicast);
  registration.configuration = *configuration;
  registration.place = place_multicast;
  registration.listen(1);
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Multicast(DCMF_Multicast_t* arguments) {
  const hal::InterruptMask mask;
  const auto& registration =
      registered<Receiver>(arguments->registration, Registration::Kind::multicast, name);
  require_message(name, arguments->bytes, arguments->count);

  auto& self = build_in<MulticastRequest>(arguments->request);
  static_cast<Request&>(self) = {MulticastRequest::send, registration.messager, arguments->cb_done};
  self.arguments = *arguments;
  self.dispatch = registration.dispatch;
  hal::copy(self.info.data(), arguments->msginfo, arguments->count * sizeof(DCQuad));
  self.info[arguments->count].w0 = hal::WireWord{arguments->connection_id}.stored();
  MulticastRequest::send(self);
  return DCMF_SUCCESS;
}
