#include "tagged/mailbox.hpp"

#include <algorithm>

namespace toroid::msg {

Mailbox::Mailbox(Engine& engine) : engine_{engine}, credits_{engine} {
  engine.set_handler(Dispatch::tagged, handler_);
}

void Mailbox::start_send(Transfer& transfer, Peer& peer, const void* data, std::uint32_t bytes,
                         bool pushed) {
  const WireLabel info{transfer.label};
  const Message message{Dispatch::tagged, &info, sizeof info, data, bytes};
  const Protocol& protocol =
      pushed ? pushing_protocol_for(engine_.job(), message) : rendezvous_protocol;
  transfer.send.prepare(peer, message, protocol);
  transfer.send.start(engine_, completion_of<&Transfer::finish>(transfer));
}

bool Mailbox::receive_unexpected(Transfer& transfer) {
  Unexpected* const message =
      unexpected_.take([&](const Unexpected& each) { return transfer.label.admits(each.label); });
  if (message == nullptr) {
    return false;
  }
  transfer.label = message->label;
  transfer.bytes = message->bytes;
  switch (message->state) {
    case Unexpected::State::arriving:
      message->claimant = &transfer;
      break;
    case Unexpected::State::whole:
      hand_over(*message, transfer);
      transfer.finished = true;
      break;
    case Unexpected::State::offered:
      accept(engine_, transfer.get, message->offer, transfer.buffer, transfer.capacity,
             completion_of<&Transfer::finish>(transfer));
      engine_.pool().discard(*message);
      break;
  }
  return true;
}

inline Transfer* Mailbox::match(const Label& label, std::uint32_t bytes) {
  Transfer* const transfer =
      posted_.take([&](const Transfer& each) { return each.label.admits(label); });
  if (transfer != nullptr) {
    transfer->label = label;
    transfer->bytes = bytes;
  }
  return transfer;
}

Unexpected& Mailbox::keep(const Label& label, const Envelope& envelope, Unexpected::State state) {
  auto& message = engine_.pool().make<Unexpected>();
  message.label = label;
  message.bytes = envelope.bytes;
  message.sender = envelope.source;
  message.state = state;
  message.mailbox = this;
  message.claimant = nullptr;
  message.payload = message.few_bytes.data();
  if (state != Unexpected::State::offered && envelope.bytes > Credits::free_bytes) {
    message.payload = static_cast<std::byte*>(engine_.pool().take(envelope.bytes));
  }
  unexpected_.push_back(message);
  return message;
}

void Mailbox::hand_over(Unexpected& message, Transfer& transfer) {
  hal::copy(transfer.buffer, message.payload, std::min(message.bytes, transfer.capacity));
  if (message.bytes > Credits::free_bytes) {
    engine_.pool().give(message.payload, message.bytes);
  }
  credits_.refund(message.sender, message.bytes);
  engine_.pool().discard(message);
}

void Unexpected::arrived() {
  state = State::whole;
  if (Transfer* const transfer = claimant) {
    mailbox->hand_over(*this, *transfer);
    transfer->finish();
  }
}

Label Mailbox::label_in(const Envelope& envelope) {
  const auto& info = *static_cast<const WireLabel*>(envelope.info);
  return {info.context.get(), static_cast<std::int32_t>(info.source.get()),
          static_cast<std::int32_t>(info.tag.get())};
}

void Mailbox::on_short(void* context, const Envelope& envelope, const std::byte* data) {
  auto& mailbox = *static_cast<Mailbox*>(context);
  const Label label = label_in(envelope);
  if (Transfer* const transfer = mailbox.match(label, envelope.bytes)) {
    hal::copy(transfer->buffer, data, std::min(envelope.bytes, transfer->capacity));
    mailbox.credits_.refund(envelope.source, envelope.bytes);
    transfer->finish();
  } else {
    hal::copy(mailbox.keep(label, envelope, Unexpected::State::whole).payload, data,
              envelope.bytes);
  }
}

EagerReceive& Mailbox::on_eager(void* context, const Envelope& envelope) {
  auto& mailbox = *static_cast<Mailbox*>(context);
  const Label label = label_in(envelope);
  if (Transfer* const transfer = mailbox.match(label, envelope.bytes)) {
    mailbox.credits_.refund(envelope.source, envelope.bytes);
    return transfer->eager.into(transfer->buffer, transfer->capacity,
                                completion_of<&Transfer::finish>(*transfer));
  }
  Unexpected& message = mailbox.keep(label, envelope, Unexpected::State::arriving);
  return message.eager.into(message.payload, message.bytes,
                            completion_of<&Unexpected::arrived>(message));
}

void Mailbox::on_offer(void* context, const Envelope& envelope, const Offer& offer) {
  auto& mailbox = *static_cast<Mailbox*>(context);
  const Label label = label_in(envelope);
  if (Transfer* const transfer = mailbox.match(label, envelope.bytes)) {
    accept(mailbox.engine_, transfer->get, offer, transfer->buffer, transfer->capacity,
           completion_of<&Transfer::finish>(*transfer));
  } else {
    mailbox.keep(label, envelope, Unexpected::State::offered).offer = offer;
  }
  if (offer.bytes > Credits::free_bytes &&
      offer.bytes <= mailbox.engine_.job().tuning.eager_limit) {
    mailbox.credits_.ran_short(offer.source);
  }
}

}  // namespace toroid::msg
