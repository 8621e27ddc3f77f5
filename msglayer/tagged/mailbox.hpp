// Matches tagged messages with receives, in the order in which they were sent and posted.
#pragma once

#include "protocols/short.hpp"
#include "tagged/credits.hpp"
#include "tagged/transfer.hpp"

namespace toroid::msg {

/// A message that no receive has asked for yet.
struct Unexpected {
  enum class State : std::uint8_t { arriving, whole, offered };

  Unexpected* next;
  Label label;
  std::uint32_t bytes;
  Rank sender;
  State state;
  Mailbox* mailbox;
  Transfer* claimant;  ///< A receive that matched it while it was arriving.
  std::byte* payload;
  EagerReceive eager;
  union {
    Offer offer;
    std::array<std::byte, Credits::free_bytes> few_bytes;
  };

  void arrived();
};

enum class SendMode : std::uint8_t { standard, synchronous };

class Mailbox {
 public:
  static constexpr std::uint32_t info_bytes = 12;

  explicit Mailbox(Engine& engine);

  /// For both of these, the caller sets `transfer.done`, and `transfer.finished` may be true at
  /// once.
  [[gnu::always_inline]] void send(Transfer& transfer, Rank to, const Label& label,
                                   const void* data, std::uint32_t bytes, SendMode mode) {
    const WireLabel info{label};
    const Message message{Dispatch::tagged, &info, sizeof info, data, bytes};
    Peer& peer = engine_.peer(to);
    const hal::Tuning& tuning = engine_.job().tuning;
    const bool fits = is_short(tuning, message);
    const bool pushed = mode == SendMode::standard && (fits || bytes <= tuning.eager_limit) &&
                        credits_.try_to_spend(peer, bytes);
    transfer.is_receive = false;
    transfer.finished = pushed && fits && try_send_short(engine_, peer, message);
    if (!transfer.finished) {
      transfer.label = label;
      start_send(transfer, peer, data, bytes, pushed);
    }
  }

  void receive(Transfer& transfer, const Label& label, void* buffer, std::uint32_t capacity) {
    transfer.finished = false;
    transfer.is_receive = true;
    transfer.label = label;
    transfer.buffer = static_cast<std::byte*>(buffer);
    transfer.capacity = capacity;
    if (unexpected_.empty() || !receive_unexpected(transfer)) {
      posted_.push_back(transfer);
    }
  }

  /// The message that a receive with this label would take now, or null.
  [[nodiscard]] const Unexpected* probe(const Label& label) const {
    return unexpected_.find([&](const Unexpected& message) { return label.admits(message.label); });
  }

 private:
  friend Unexpected;

  struct WireLabel {
    explicit WireLabel(const Label& label)
        : context{label.context},
          source{static_cast<std::uint32_t>(label.source)},
          tag{static_cast<std::uint32_t>(label.tag)} {}

    hal::WireWord context, source, tag;
  };
  static_assert(sizeof(WireLabel) == info_bytes);

  void start_send(Transfer& transfer, Peer& peer, const void* data, std::uint32_t bytes,
                  bool pushed);
  bool receive_unexpected(Transfer& transfer);
  Transfer* match(const Label& label, std::uint32_t bytes);
  Unexpected& keep(const Label& label, const Envelope& envelope, Unexpected::State state);
  void hand_over(Unexpected& message, Transfer& transfer);

  static Label label_in(const Envelope& envelope);
  static void on_short(void* context, const Envelope& envelope, const std::byte* data);
  static EagerReceive& on_eager(void* context, const Envelope& envelope);
  static void on_offer(void* context, const Envelope& envelope, const Offer& offer);

  Engine& engine_;
  Chain<Transfer> posted_;
  Chain<Unexpected> unexpected_;
  Credits credits_;
  Handler handler_{on_short, on_eager, on_offer, this};
};

}  // namespace toroid::msg
