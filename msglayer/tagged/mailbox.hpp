// Matches tagged messages with receives, in the order in which they were sent and posted.
#pragma once

#include "protocols/short.hpp"
#include "tagged/credits.hpp"
#include "tagged/transfer.hpp"

namespace toroid::msg {

class Mailbox;

/// A message that no receive has taken yet.
struct Unexpected : Matchable {
  enum class State : std::uint8_t { arriving, whole, offered, announced };

  struct Arrival {
    EagerReceive eager;
    Mailbox* mailbox;
    Transfer* claimant;  ///< A receive that has matched it meanwhile.
  };

  std::size_t bytes;
  Rank sender;
  std::uint32_t serial;
  State state;
  std::byte* payload;
  union {
    Arrival arrival;
    Offer offer;
    std::array<std::byte, Credits::free_bytes> few_bytes;
  };

  void arrived();
};

enum class SendMode : std::uint8_t { standard, synchronous };

/// The caller of each kind of send and receive sets `transfer.done`. `transfer.finished` may be
/// true at once.
class Mailbox {
 public:
  static constexpr std::uint32_t info_bytes = sizeof(WireLabel);

  explicit Mailbox(Engine& engine);

  [[nodiscard]] Engine& engine() const { return engine_; }

  /// At most `most_message_bytes`.
  [[gnu::always_inline]] void send(Transfer& transfer, Rank to, const Label& label,
                                   const void* data, std::uint32_t bytes, SendMode mode) {
    const std::uint32_t serial = note_send(transfer, to, label);
    Peer& peer = engine_.likeliest_peer(to);
    Outlet& outlet = *peer.outlet;
    if (mode == SendMode::standard && bytes <= short_limit_ && peer.rank == to &&
        outlet.is_clear() && credits_.try_to_spend(peer, bytes)) [[likely]] {
      post_short_with<WireLabel>(outlet, peer, Dispatch::tagged, data, bytes, label, serial);
    } else {
      start_send(transfer, data, bytes, mode);
    }
  }

  /// Of any length. Only a few pieces are packed at a time.
  void send(Transfer& transfer, Rank to, const Label& label, Packer& packer, std::size_t bytes,
            SendMode mode);

  void receive(Transfer& transfer, const Label& label, void* buffer, std::size_t capacity,
               Packer* packer = nullptr) {
    note_receive(transfer, buffer, capacity, packer);
    transfer.label = label;
    if (unexpected_.empty() || !receive_unexpected(transfer)) {
      posted_.push_back(transfer);
      hal::note<hal::QueueChange::receive_posted>();
    }
  }

  /// The message that a receive with this label would take now, or null.
  [[nodiscard]] const Unexpected* probe(const Label& label) {
    return static_cast<Unexpected*>(unexpected_.find(label));
  }

  /// These take a message out of the matching. It must then be received.
  [[nodiscard]] Unexpected* set_aside(const Label& label) { return taken(unexpected_.take(label)); }
  [[nodiscard]] Unexpected* set_aside(const Label& label, Rank sender, std::uint32_t serial);
  void receive(Transfer& transfer, Unexpected& message, void* buffer, std::size_t capacity,
               Packer* packer);

  /// Finishes a receive with no message, and returns true, unless it has been matched.
  bool cancel(Transfer& receive);

  /// For telling a user what was left over.
  [[nodiscard]] const Matchable* any_posted() const { return posted_.any(); }
  [[nodiscard]] const Matchable* any_unexpected() const { return unexpected_.any(); }

 private:
  friend Unexpected;

  /// `message` has just left the queue, unless it is null.
  static Unexpected* taken(Matchable* message) {
    if (message != nullptr) {
      hal::note<hal::QueueChange::message_taken>();
    }
    return static_cast<Unexpected*>(message);
  }

  /// Returns the message's serial.
  std::uint32_t note_send(Transfer& transfer, Rank to, const Label& label) {
    const std::uint32_t serial = ++last_serial_;
    transfer.finished = true;  // until it is found to need an operation
    transfer.is_receive = false;
    transfer.label = label;
    transfer.capacity = transfer.bytes = 0;
    transfer.receiver = to;
    return transfer.serial = serial;
  }

  static void note_receive(Transfer& transfer, void* buffer, std::size_t capacity, Packer* packer) {
    transfer.finished = false;
    transfer.is_receive = true;
    transfer.buffer = static_cast<std::byte*>(buffer);
    transfer.packer = packer;
    transfer.capacity = capacity;
  }

  void start_send(Transfer& transfer, const void* data, std::uint32_t bytes, SendMode mode);
  bool receive_unexpected(Transfer& transfer);
  Transfer* match(const Envelope& envelope);
  void deliver(Transfer& transfer, Rank sender, const std::byte* data);
  Unexpected& describe(const Envelope& envelope, Unexpected::State state);
  void claim_or_keep(Unexpected& message, Transfer* transfer);
  [[nodiscard]] bool claim(Unexpected& message, Transfer& transfer);

  static void on_packet(const Handler& handler, const dma::Packet& packet);
  static void on_inexact_packet(const Handler& handler, const dma::Packet& packet);
  static void on_other_packet(const Handler& handler, const dma::Packet& packet);
  static void on_short(void* context, const Envelope& envelope, const std::byte* data);
  static EagerReceive& on_eager(void* context, const Envelope& envelope);
  static void on_offer(void* context, const Envelope& envelope, const Offer& offer);

  Engine& engine_;
  std::uint32_t short_limit_;
  std::uint32_t last_serial_;
  MatchQueue posted_, unexpected_;
  Credits credits_;
  Handler handler_{on_short, on_eager, on_offer, this, on_packet};
};

}  // namespace toroid::msg
