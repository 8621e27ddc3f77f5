#include "tagged/mailbox.hpp"

#include <algorithm>

#include "protocols/eager.hpp"
#include "tagged/pieces.hpp"

namespace toroid::msg {
namespace {

const WireLabel& info_in(const Envelope& envelope) {
  return *static_cast<const WireLabel*>(envelope.info);
}

Label label_in(const dma::Packet& packet) {
  return reinterpret_cast<const WireLabel*>(packet.payload.data())->label();
}

const std::byte* data_in(const dma::Packet& packet) {
  return packet.payload.data() + Mailbox::info_bytes;
}

/// Whether a message can go straight to the receive's buffer.
bool takes_whole(const Transfer* receive) {
  return receive != nullptr && receive->packer == nullptr && receive->bytes <= receive->capacity;
}

}  // namespace

Mailbox::Mailbox(Engine& engine)
    : engine_{engine},
      short_limit_{
          std::min(engine.job().tuning.short_limit, hal::size::payload_bytes - info_bytes)},
      last_serial_{engine.job().tuning.first_index * 0x10001},
      posted_{engine.pool(), MatchQueue::Of::receives},
      unexpected_{engine.pool(), MatchQueue::Of::messages},
      credits_{engine} {
  engine.set_handler(Dispatch::tagged, handler_);
}

void Mailbox::start_send(Transfer& transfer, const void* data, std::uint32_t bytes, SendMode mode) {
  const WireLabel info{transfer.label, transfer.serial};
  const Message message{Dispatch::tagged, &info, sizeof info, data, bytes};
  const Job& job = engine_.job();
  Peer& peer = engine_.peer(transfer.receiver);
  const bool fits = bytes <= short_limit_;
  const bool pushed = mode == SendMode::standard && (fits || bytes <= peer.outlet->eager_limit()) &&
                      credits_.try_to_spend(peer, bytes);
  const Completion done = completion_of<&Transfer::finish>(transfer);

  transfer.finished = false;
  if (pushed && !fits && peer.outlet->is_clear(eager_slots)) {
    post_eager_envelope(peer, message);
    transfer.send.done = done;
    send_eager_data(engine_, peer, data, bytes, transfer.send);
  } else if (pushed && fits && try_send_short(peer, message)) {
    transfer.finished = true;
  } else {
    transfer.send.prepare(peer, message,
                          pushed ? pushing_protocol_for(job, message) : rendezvous_protocol);
    transfer.send.start(engine_, done);
  }
}

void Mailbox::send(Transfer& transfer, Rank to, const Label& label, Packer& packer,
                   std::size_t bytes, SendMode mode) {
  note_send(transfer, to, label);
  send_in_pieces(*this, transfer, packer, bytes, mode);
}

Unexpected* Mailbox::set_aside(const Label& label, Rank sender, std::uint32_t serial) {
  return taken(unexpected_.take_exactly(label, [&](const Matchable& each) {
    const auto& message = static_cast<const Unexpected&>(each);
    return message.sender == sender && message.serial == serial;
  }));
}

void Mailbox::receive(Transfer& transfer, Unexpected& message, void* buffer, std::size_t capacity,
                      Packer* packer) {
  note_receive(transfer, buffer, capacity, packer);
  transfer.finished = claim(message, transfer);
}

bool Mailbox::cancel(Transfer& receive) {
  if (posted_.take_exactly(receive.label,
                           [&](const Matchable& each) { return &each == &receive; }) == nullptr) {
    return false;
  }
  hal::note<hal::QueueChange::receive_taken>();
  if (receive.packer != nullptr) {
    receive.packer->release();
  }
  receive.bytes = 0;
  receive.finish();
  return true;
}

bool Mailbox::receive_unexpected(Transfer& transfer) {
  Unexpected* const message = set_aside(transfer.label);
  transfer.finished = message != nullptr && claim(*message, transfer);
  return message != nullptr;
}

/// Returns whether the receive has all that it will get.
bool Mailbox::claim(Unexpected& message, Transfer& transfer) {
  transfer.label = message.label;
  transfer.bytes = message.bytes;
  const Unexpected::State state = message.state;
  const auto wanted = static_cast<std::uint32_t>(std::min(message.bytes, transfer.capacity));
  if (state == Unexpected::State::arriving) {
    message.arrival.claimant = &transfer;
    return false;
  }
  if (state == Unexpected::State::whole) {
    if (transfer.packer != nullptr) {
      transfer.packer->unpack(0, message.payload, wanted);
      transfer.packer->release();
    } else {
      hal::copy(transfer.buffer, message.payload, wanted);
    }
    if (message.payload != message.few_bytes.data()) {
      engine_.pool().give(message.payload, message.bytes);
    }
    credits_.refund(message.sender, static_cast<std::uint32_t>(message.bytes));
  } else if (state == Unexpected::State::offered && transfer.packer == nullptr) {
    accept(engine_, transfer.get, message.offer, transfer.buffer, wanted,
           completion_of<&Transfer::finish>(transfer));
  } else {
    receive_in_pieces(*this, transfer, message);
  }
  engine_.pool().discard(message);
  return state == Unexpected::State::whole;
}

void Unexpected::arrived() {
  state = State::whole;
  if (arrival.claimant != nullptr) {
    arrival.mailbox->claim_or_keep(*this, arrival.claimant);
  }
}

[[gnu::always_inline]] inline Transfer* Mailbox::match(const Envelope& envelope) {
  const Label label = info_in(envelope).label();
  auto* const transfer = static_cast<Transfer*>(posted_.take_receive(label));
  if (transfer != nullptr) {
    hal::note<hal::QueueChange::receive_taken>();
    transfer->label = label;
    transfer->bytes = envelope.bytes;
  }
  return transfer;
}

Unexpected& Mailbox::describe(const Envelope& envelope, Unexpected::State state) {
  auto& message = engine_.pool().make<Unexpected>();
  message.label = info_in(envelope).label();
  message.serial = info_in(envelope).serial.get();
  message.bytes = envelope.bytes;
  message.sender = envelope.source;
  message.state = state;

  message.payload = message.few_bytes.data();
  if (state == Unexpected::State::arriving ||
      (state == Unexpected::State::whole && envelope.bytes > Credits::free_bytes)) {
    message.payload = static_cast<std::byte*>(engine_.pool().take(envelope.bytes));
  }
  return message;
}

void Mailbox::claim_or_keep(Unexpected& message, Transfer* transfer) {
  if (transfer == nullptr) {
    unexpected_.push_back(message);
    hal::note<hal::QueueChange::message_kept>();
  } else if (claim(message, *transfer)) {
    transfer->finish();
  }
}

/// The receive has been matched, and has room.
[[gnu::noinline]] void Mailbox::deliver(Transfer& transfer, Rank sender, const std::byte* data) {
  const auto bytes = static_cast<std::uint32_t>(transfer.bytes);
  hal::copy(transfer.buffer, data, bytes);
  credits_.refund(sender, bytes);
  transfer.finish();
}

/// Nearly every short message is for the oldest receive, and fits it.
void Mailbox::on_packet(const Handler& handler, const dma::Packet& packet) {
  auto& mailbox = *static_cast<Mailbox*>(handler.context);
  auto* const transfer = static_cast<Transfer*>(mailbox.posted_.front());
  const std::uint32_t bytes = packet[hal::header::bytes] - info_bytes;
  if (transfer == nullptr || bytes > transfer->capacity) [[unlikely]] {
    return on_other_packet(handler, packet);
  }
  const Label& wanted = transfer->label;
  Label sent = label_in(packet);
  if (!hal::all_zero(hal::high_word(wanted.context ^ sent.context),
                     hal::low_word(wanted.context ^ sent.context), wanted.source ^ sent.source,
                     wanted.tag ^ sent.tag, transfer->packer)) [[unlikely]] {
    return on_inexact_packet(handler, packet);
  }
  mailbox.posted_.pop_front();
  hal::note<hal::QueueChange::receive_taken>();
  transfer->bytes = bytes;
  if (transfer->done.function != nullptr ||
      !mailbox.credits_.try_to_refund(Rank{packet[wire::source]}, bytes)) {
    return mailbox.deliver(*transfer, Rank{packet[wire::source]}, data_in(packet));
  }
  // With the copy last, this needs no frame.
  transfer->finished = true;
  hal::copy(transfer->buffer, data_in(packet), bytes);
}

/// The oldest receive has room for it, and may have a wildcard.
[[gnu::noinline]] void Mailbox::on_inexact_packet(const Handler& handler,
                                                  const dma::Packet& packet) {
  auto& mailbox = *static_cast<Mailbox*>(handler.context);
  auto& transfer = static_cast<Transfer&>(*mailbox.posted_.front());
  if (transfer.packer != nullptr || !transfer.label.admits(label_in(packet))) {
    return on_other_packet(handler, packet);
  }
  mailbox.posted_.pop_front();
  hal::note<hal::QueueChange::receive_taken>();
  transfer.label = label_in(packet);
  transfer.bytes = packet[hal::header::bytes] - info_bytes;
  mailbox.deliver(transfer, Rank{packet[wire::source]}, data_in(packet));
}

[[gnu::noinline]] void Mailbox::on_other_packet(const Handler& handler, const dma::Packet& packet) {
  on_short(handler.context, envelope_of_short(packet), data_in(packet));
}

void Mailbox::on_short(void* context, const Envelope& envelope, const std::byte* data) {
  auto& mailbox = *static_cast<Mailbox*>(context);
  Transfer* const transfer = mailbox.match(envelope);
  if (takes_whole(transfer)) [[likely]] {
    return mailbox.deliver(*transfer, envelope.source, data);
  }
  Unexpected& message = mailbox.describe(envelope, Unexpected::State::whole);
  hal::copy(message.payload, data, envelope.bytes);
  mailbox.claim_or_keep(message, transfer);
}

EagerReceive& Mailbox::on_eager(void* context, const Envelope& envelope) {
  auto& mailbox = *static_cast<Mailbox*>(context);
  Transfer* const transfer = mailbox.match(envelope);
  if (takes_whole(transfer)) {
    mailbox.credits_.refund(envelope.source, envelope.bytes);
    return transfer->eager.into(transfer->buffer, envelope.bytes,
                                completion_of<&Transfer::finish>(*transfer));
  }
  Unexpected& message = mailbox.describe(envelope, Unexpected::State::arriving);
  message.arrival.mailbox = &mailbox;
  message.arrival.claimant = nullptr;
  mailbox.claim_or_keep(message, transfer);
  return message.arrival.eager.into(message.payload, envelope.bytes,
                                    completion_of<&Unexpected::arrived>(message));
}

void Mailbox::on_offer(void* context, const Envelope& envelope, const Offer& offer) {
  auto& mailbox = *static_cast<Mailbox*>(context);
  Unexpected& message = mailbox.describe(envelope, Unexpected::State::offered);
  message.offer = offer;
  if (envelope.info_bytes == sizeof(Announcement)) {
    message.state = Unexpected::State::announced;
    message.bytes =
        static_cast<std::size_t>(static_cast<const Announcement*>(envelope.info)->bytes.get());
  }
  mailbox.claim_or_keep(message, mailbox.match(envelope));
  if (offer.bytes > Credits::free_bytes &&
      offer.bytes <= mailbox.engine_.peer(offer.source).outlet->eager_limit()) {
    mailbox.credits_.ran_short(offer.source);
  }
}

}  // namespace toroid::msg
