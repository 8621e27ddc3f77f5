#include "dcmf/receive.hpp"

#include <algorithm>

namespace toroid::dcmf {
namespace {

Reception& place(void* context, const msg::Envelope& envelope) {
  const auto& receiver = *static_cast<const Receiver*>(context);
  return receiver.place(receiver, envelope);
}

/// Whatever can be decided while the data are on their way is decided here.
msg::Completion completion_for(Reception& reception) {
  if (reception.confirms || reception.callback.function == nullptr) {
    return msg::completion_of<&Reception::finish>(reception);
  }
  return {[](void* context) {
            const auto& callback = *static_cast<const DCMF_Callback_t*>(context);
            callback.function(callback.clientdata, nullptr);
          },
          &reception.callback};
}

void on_short(void* context, const msg::Envelope& envelope, const std::byte* data) {
  Reception& reception = place(context, envelope);
  hal::copy(reception.buffer, data, reception.capacity);
  reception.finish();
}

msg::EagerReceive& on_eager(void* context, const msg::Envelope& envelope) {
  Reception& reception = place(context, envelope);
  return reception.eager.into(reception.buffer, reception.capacity, completion_for(reception));
}

void on_offer(void* context, const msg::Envelope& envelope, const msg::Offer& offer) {
  Reception& reception = place(context, envelope);
  reception.is_rendezvous = true;
  accept(reception.messager->engine, reception.get, offer, reception.buffer, reception.capacity,
         completion_for(reception));
}

}  // namespace

Reception& Reception::in(DCMF_Request_t* storage, Messager& messager, const msg::Envelope& envelope,
                         void* buffer, std::size_t capacity, const DCMF_Callback_t& callback) {
  const auto wanted = static_cast<std::uint32_t>(std::min<std::size_t>(capacity, envelope.bytes));
  if (storage == nullptr || (buffer == nullptr && wanted != 0)) [[unlikely]] {
    hal::abort_job(1, "a DCMF receive callback gave no %s for %u bytes from rank %u",
                   storage == nullptr ? "request" : "buffer", envelope.bytes,
                   torus::index_of(envelope.source));
  }
  auto& reception = build_in<Reception>(storage);
  static_cast<Request&>(reception) = {nullptr, &messager, callback};
  reception.buffer = buffer;
  reception.capacity = wanted;
  reception.source = envelope.source;
  reception.confirms = false;
  reception.is_rendezvous = false;
  return reception;
}

void Reception::finish() {
  if (!confirms) {
    call(callback);
    return;
  }
  // The callback may free this.
  Sequencer& sequencer = messager->sequencer;
  const msg::Rank sender = source;
  const auto notice =
      is_rendezvous ? Sequencer::Notice::rendezvous_handled : Sequencer::Notice::send_handled;
  call(callback);
  sequencer.notify(sender, notice);
}

void Receiver::listen(unsigned count) {
  dispatch = messager->take_dispatches(count);
  handler = {on_short, on_eager, on_offer, this};
  messager->stack.early_messages.set_handler(dispatch, handler);
}

}  // namespace toroid::dcmf
