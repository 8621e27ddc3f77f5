#include "tagged/pieces.hpp"

#include <algorithm>

namespace toroid::msg {
namespace {

/// Whole packets, and just under a block of the pool.
constexpr std::size_t piece_bytes = 34 * hal::size::payload_bytes;
constexpr unsigned pieces_in_flight = 3;

struct Pipeline {
  Mailbox* mailbox;
  Transfer* whole;
  Packer* packer;
  std::size_t bytes;
  std::size_t started;
  unsigned unfinished;
  bool announced;
  Label label;  ///< Of the pieces, if announced.
  Offer offer;

  [[nodiscard]] BlockPool& pool() const { return mailbox->engine().pool(); }
  void fill();
  void finish();
};

struct Piece {
  Transfer transfer;
  Pipeline* pipeline;
  std::byte* staging;
  std::size_t offset;
  std::uint32_t bytes;

  static Piece& next_of(Pipeline& pipeline) {
    auto& piece = pipeline.pool().make<Piece>();
    piece.transfer.done = completion_of<&Piece::finish>(piece);
    piece.pipeline = &pipeline;
    piece.offset = pipeline.started;
    piece.bytes =
        static_cast<std::uint32_t>(std::min(piece_bytes, pipeline.bytes - pipeline.started));
    piece.staging = pipeline.packer != nullptr
                        ? static_cast<std::byte*>(pipeline.pool().take(piece.bytes))
                        : nullptr;
    pipeline.started += piece.bytes;
    ++pipeline.unfinished;
    return piece;
  }

  /// How much of it the receive has room for.
  [[nodiscard]] std::uint32_t wanted() const {
    const std::size_t capacity = pipeline->whole->capacity;
    return static_cast<std::uint32_t>(
        std::min<std::size_t>(bytes, capacity - std::min(capacity, offset)));
  }

  void send(const Label& label, SendMode mode) {
    pipeline->packer->pack(offset, staging, bytes);
    pipeline->mailbox->send(transfer, pipeline->whole->receiver, label, staging, bytes, mode);
  }

  void receive() {
    std::byte* const place =
        staging != nullptr ? staging
                           : pipeline->whole->buffer + std::min(offset, pipeline->whole->capacity);
    if (pipeline->announced) {
      pipeline->mailbox->receive(transfer, pipeline->label, place, wanted());
      return;
    }
    const Offer& offer = pipeline->offer;
    const Offer part{offer.source, bytes,
                     hal::BusAddress{static_cast<std::uint64_t>(offer.address) + offset}, 0};
    accept(pipeline->mailbox->engine(), transfer.get, part, place, bytes, transfer.done);
  }

  void discard() {
    if (staging != nullptr) {
      pipeline->pool().give(staging, bytes);
    }
    --pipeline->unfinished;
    pipeline->pool().discard(*this);
  }

  void finish() {
    Pipeline& owner = *pipeline;
    if (owner.whole->is_receive && staging != nullptr) {
      owner.packer->unpack(offset, staging, wanted());
    }
    discard();
    owner.fill();
  }
};

/// Every piece is a rendezvous, so none finishes inside the call that starts it.
void Pipeline::fill() {
  while (unfinished < pieces_in_flight && started < bytes) {
    if (whole->is_receive) {
      Piece::next_of(*this).receive();
    } else {
      Piece::next_of(*this).send(label, SendMode::synchronous);
    }
  }
  if (unfinished != 0) {
    return;
  }
  if (whole->is_receive && !announced) {
    // Taking none of the offer tells the sender that its memory has been read.
    accept(mailbox->engine(), whole->get, offer, nullptr, 0,
           completion_of<&Pipeline::finish>(*this));
  } else {
    finish();
  }
}

void Pipeline::finish() {
  Transfer& transfer = *whole;
  if (packer != nullptr) {
    packer->release();
  }
  pool().discard(*this);
  transfer.finish();
}

Label piece_label(Rank sender, std::uint32_t serial) {
  return {piece_context, static_cast<std::int32_t>(sender),
          static_cast<std::int32_t>(serial & INT32_MAX)};
}

}  // namespace

void send_in_pieces(Mailbox& mailbox, Transfer& whole, Packer& packer, std::size_t bytes,
                    SendMode mode) {
  Engine& engine = mailbox.engine();
  auto& pipeline = engine.pool().make<Pipeline>();
  pipeline = {&mailbox, &whole, &packer, bytes,
              0,        0,      true,    piece_label(engine.job().rank, whole.serial),
              {}};
  whole.finished = false;
  if (bytes > piece_bytes) {
    const Announcement info{{whole.label, whole.serial}, bytes};
    whole.send.prepare(engine.peer(whole.receiver),
                       {Dispatch::tagged, &info, sizeof info, nullptr, 0}, rendezvous_protocol);
    whole.send.start(engine, completion_of<&Pipeline::fill>(pipeline));
    return;
  }
  Piece& only = Piece::next_of(pipeline);
  only.send(whole.label, mode);
  whole.serial = only.transfer.serial;
  if (only.transfer.finished) {
    only.discard();
    packer.release();
    engine.pool().discard(pipeline);
    whole.finished = true;
  }
}

void receive_in_pieces(Mailbox& mailbox, Transfer& whole, const Unexpected& offered) {
  const bool announced = offered.state == Unexpected::State::announced;
  auto& pipeline = mailbox.engine().pool().make<Pipeline>();
  pipeline = {&mailbox,
              &whole,
              whole.packer,
              announced ? whole.bytes : std::min(whole.bytes, whole.capacity),
              0,
              0,
              announced,
              piece_label(offered.sender, offered.serial),
              offered.offer};
  if (announced) {
    accept(mailbox.engine(), whole.get, offered.offer, nullptr, 0,
           completion_of<&Pipeline::fill>(pipeline));
  } else {
    pipeline.fill();
  }
}

}  // namespace toroid::msg
