// Send: an active message of any length.

#include "dcmf/receive.hpp"
#include "protocols/eager.hpp"
#include "protocols/short.hpp"

namespace toroid::dcmf {
namespace {

/// It has two dispatch numbers. A message sent to the second asks for a confirmation.
struct SendRegistration : Receiver {
  DCMF_Send_Configuration_t configuration;
  msg::Engine* engine;
  std::uint32_t short_limit;
  std::uint32_t eager_limit;
  // A message with fewer bytes than these is pushed in place: at all, and as one packet if it has
  // no info.
  std::size_t in_place_below;
  std::size_t short_in_place_below;
  msg::Handler confirming_handler;

  [[nodiscard]] msg::Message message(const DCQuad* info, unsigned quads, const char* data,
                                     std::size_t bytes) const {
    return {dispatch, info, quads * static_cast<std::uint32_t>(sizeof(DCQuad)), data,
            static_cast<std::uint32_t>(bytes)};
  }

  [[nodiscard]] bool wants_confirmation(DCMF_Consistency consistency) const {
    return consistency == DCMF_SEQUENTIAL_CONSISTENCY && messager->sequencer.is_one_sided();
  }

  [[nodiscard]] msg::Dispatch confirming_dispatch() const {
    return static_cast<msg::Dispatch>(static_cast<unsigned>(dispatch) + 1);
  }

  [[nodiscard]] const msg::Protocol& protocol_for(const msg::Peer& peer,
                                                  const msg::Message& message) const {
    if (configuration.protocol == DCMF_DEFAULT_SEND_PROTOCOL) {
      return msg::protocol_for(engine->job(), peer, message);
    }
    // An empty message must reach the short callback.
    const bool offered = configuration.protocol == DCMF_RZV_SEND_PROTOCOL && message.bytes != 0;
    return offered ? msg::rendezvous_protocol : msg::pushing_protocol_for(engine->job(), message);
  }
};

Reception& place_send(const Receiver& receiver, const msg::Envelope& envelope) {
  const auto& registration = static_cast<const SendRegistration&>(receiver);
  const DCMF_Send_Configuration_t& configuration = registration.configuration;
  if (configuration.cb_recv == nullptr) [[unlikely]] {
    hal::abort_job(1, "rank %u sent %u bytes to a DCMF protocol whose cb_recv is NULL",
                   torus::index_of(envelope.source), envelope.bytes);
  }
  std::size_t capacity = 0;
  char* buffer = nullptr;
  DCMF_Callback_t done{};
  DCMF_Request_t* const storage = configuration.cb_recv(
      configuration.cb_recv_clientdata, static_cast<const DCQuad*>(envelope.info),
      quads_in(envelope), torus::index_of(envelope.source), envelope.bytes, &capacity, &buffer,
      &done);
  Reception& reception =
      Reception::in(storage, *receiver.messager, envelope, buffer, capacity, done);
  reception.confirms = envelope.dispatch != receiver.dispatch;
  return reception;
}

const SendRegistration& send_registration(void* context) {
  return static_cast<const SendRegistration&>(*static_cast<Receiver*>(context));
}

void on_short(void* context, const msg::Envelope& envelope, const std::byte* data) {
  const DCMF_Send_Configuration_t& configuration = send_registration(context).configuration;
  configuration.cb_recv_short(configuration.cb_recv_short_clientdata,
                              static_cast<const DCQuad*>(envelope.info), quads_in(envelope),
                              torus::index_of(envelope.source), reinterpret_cast<const char*>(data),
                              envelope.bytes);
}

void on_packet(const msg::Handler& handler, const dma::Packet& packet) {
  on_short(handler.context, msg::envelope_of_short(packet), &msg::extra_in<std::byte>(packet));
}

void on_short_to_confirm(void* context, const msg::Envelope& envelope, const std::byte* data) {
  on_short(context, envelope, data);
  send_registration(context).messager->sequencer.notify(envelope.source,
                                                        Sequencer::Notice::send_handled);
}

struct SendRequest : Request {
  const SendRegistration* registration;
  DCMF_Consistency consistency;
  Turn turn;
  msg::Send send;

  [[nodiscard]] bool sequential() const { return consistency == DCMF_SEQUENTIAL_CONSISTENCY; }

  /// DCMF_Send has set `callback` and `consistency`. Where they can, the packets go first, and the
  /// request is filled in while they travel.
  void fill(const SendRegistration& through) {
    launch = admit;
    messager = through.messager;
    registration = &through;
  }

  static void admit(Request& request) {
    auto& self = static_cast<SendRequest&>(request);
    Sequencer& sequencer = self.messager->sequencer;
    msg::Send& send = self.send;
    send.protocol = &self.registration->protocol_for(*send.peer, send.message);

    Turn::Kind kind = Turn::Kind::send;
    if (self.sequential() && send.protocol == &msg::rendezvous_protocol) {
      kind = Turn::Kind::rendezvous;
    } else if (self.registration->wants_confirmation(self.consistency)) {
      kind = Turn::Kind::confirmed_send;
    }
    send.message.dispatch = kind == Turn::Kind::send ? self.registration->dispatch
                                                     : self.registration->confirming_dispatch();
    if (kind == Turn::Kind::send && sends_may_pass(*send.peer)) {
      send.peer->has_unconfirmed_sends |= self.sequential();
      self.start();
    } else {
      sequencer.admit(self.turn, *send.peer, kind, self.sequential(),
                      msg::completion_of<&SendRequest::start>(self));
    }
  }

  void start() { send.start(messager->engine, callback_of(*this)); }
};

/// Checks every argument, and serves any message.
[[gnu::noinline]] DCMF_Result send_any(const DCMF_Protocol_t* protocol, SendRequest& self,
                                       const DCQuad* msginfo, unsigned count, size_t rank,
                                       size_t bytes, const char* src) {
  constexpr const char* name = "DCMF_Send";
  const hal::InterruptMask mask;
  const auto& registration = registered<SendRegistration>(protocol, Registration::Kind::send, name);
  require_message(name, bytes, count);
  msg::Engine& engine = *registration.engine;
  msg::Peer& peer = peer_at(engine, rank, name);
  msg::Message message = registration.message(msginfo, count, src, bytes);

  const bool may_go = !registration.wants_confirmation(self.consistency) && sends_may_pass(peer) &&
                      peer.outlet->is_clear(msg::eager_slots);
  const bool is_short =
      bytes <= std::min(registration.short_limit, hal::size::payload_bytes - message.info_bytes);
  const bool goes_now = may_go && (is_short || bytes <= std::min(registration.eager_limit,
                                                                 peer.outlet->eager_limit()));
  if (goes_now && is_short) [[likely]] {
    post_short(peer, message);
    if (self.callback.function != nullptr) {
      self.send.done = callback_of(self);
      engine.finish_in_turn(peer, self.send);
    }
  } else if (goes_now) {
    post_eager_envelope(peer, message);
    self.send.done = callback_of(self);
    send_eager_data(engine, peer, src, message.bytes, self.send);
  }

  self.fill(registration);
  self.send.prepare(peer, message, msg::short_protocol);
  if (goes_now) {
    peer.has_unconfirmed_sends |= self.sequential();
  } else {
    SendRequest::admit(self);
  }
  return DCMF_SUCCESS;
}

/// A message with no info, for a recent peer, with nothing in its way, needs no copy and no call.
template <bool IsShort>
[[gnu::always_inline]] inline DCMF_Result send_in_place(const DCMF_Protocol_t* protocol,
                                                        SendRequest& self, size_t rank,
                                                        size_t bytes, const char* src) {
  const auto& registration = *reinterpret_cast<const SendRegistration*>(protocol);
  msg::Peer& peer = registration.engine->likeliest_peer(static_cast<msg::Rank>(rank));
  msg::Outlet& outlet = *peer.outlet;
  if (registration.wants_confirmation(self.consistency) ||
      !hal::all_zero(torus::index_of(peer.rank) ^ rank, registration.engine->is_interruptible(),
                     peer.order, outlet.backlog().first(),
                     !IsShort && bytes >= std::min(registration.in_place_below,
                                                   std::size_t{outlet.eager_limit()} + 1)) ||
      !outlet.has_known_room(IsShort ? 1 : msg::eager_slots)) [[unlikely]] {
    return send_any(protocol, self, nullptr, 0, rank, bytes, src);
  }
  if constexpr (IsShort) {
    post_short_in_place(peer, registration.message(nullptr, 0, src, bytes));
  } else {
    post_eager_envelope(peer, registration.message(nullptr, 0, src, bytes));
    post_eager_data(peer, src, static_cast<std::uint32_t>(bytes));
  }
  self.fill(registration);
  self.send.peer = &peer;
  self.send.message = registration.message(nullptr, 0, src, bytes);
  if (self.sequential()) [[unlikely]] {
    peer.has_unconfirmed_sends = true;
  }
  self.send.done = callback_of(self);
  registration.engine->finish_on_retirement(peer, self.send);
  return DCMF_SUCCESS;
}

}  // namespace

}  // namespace toroid::dcmf

using namespace toroid;        // NOLINT(google-build-using-namespace): the rest must be global.
using namespace toroid::dcmf;  // NOLINT(google-build-using-namespace)

DCMF_Result DCMF_Send_register(DCMF_Protocol_t* protocol,
                               DCMF_Send_Configuration_t* configuration) {
  const hal::InterruptMask mask;
  if (configuration->protocol > DCMF_RZV_SEND_PROTOCOL) {
    return DCMF_UNIMPL;
  }
  auto& registration = register_in<SendRegistration>(protocol, Registration::Kind::send);
  registration.configuration = *configuration;
  registration.engine = &registration.messager->engine;
  const msg::Job& job = registration.engine->job();
  const bool pushes = configuration->protocol != DCMF_RZV_SEND_PROTOCOL;
  registration.short_limit = pushes ? job.tuning.short_limit : 0;
  registration.eager_limit = pushes ? job.tuning.eager_limit : 0;
  registration.in_place_below =
      pushes && goes_in_place(job, 0) ? std::size_t{job.tuning.eager_limit} + 1 : 0;
  registration.short_in_place_below =
      std::min<std::size_t>(registration.in_place_below, registration.short_limit + 1);
  registration.place = place_send;
  registration.listen(2);
  registration.confirming_handler = registration.handler;
  if (configuration->cb_recv_short != nullptr) {
    registration.handler.on_short = on_short;
    registration.handler.on_packet = on_packet;
    registration.confirming_handler.on_short = on_short_to_confirm;
  }
  registration.messager->stack.early_messages.set_handler(registration.confirming_dispatch(),
                                                          registration.confirming_handler);
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Send(DCMF_Protocol_t* protocol, DCMF_Request_t* request, DCMF_Callback_t cb_done,
                      DCMF_Consistency consistency, size_t rank, size_t bytes, const char* src,
                      const DCQuad* msginfo, unsigned count) {
  const auto& registration = *reinterpret_cast<const SendRegistration*>(protocol);
  auto& self = build_in<SendRequest>(request);
  self.consistency = consistency;
  self.callback.function = cb_done.function;
  self.callback.clientdata = cb_done.clientdata;
  if (count == 0 && registration.kind == Registration::Kind::send) [[likely]] {
    if (bytes < registration.short_in_place_below) [[likely]] {
      return send_in_place<true>(protocol, self, rank, bytes, src);
    }
    return send_in_place<false>(protocol, self, rank, bytes, src);
  }
  return send_any(protocol, self, msginfo, count, rank, bytes, src);
}
