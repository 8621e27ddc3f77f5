// Bounds the payload that a rank holds for receives that are not yet posted, however many peers
// send. A sender spends credit on each message that it pushes, and with too little it offers a
// rendezvous instead. Half of the bound is shared equally from the start, which needs no state
// until two ranks meet. The other half goes to the peers that run short.
#pragma once

#include "protocols/send.hpp"

namespace toroid::msg {

class Credits {
 public:
  /// So little takes no more room than an offer would, and is free.
  static constexpr std::uint32_t free_bytes = 56;

  explicit Credits(Engine& engine);

  [[nodiscard, gnu::always_inline]] bool try_to_spend(Peer& receiver, std::uint32_t bytes) const {
    if (bytes <= free_bytes) [[likely]] {
      return true;
    }
    Account& account = receiver.account;
    if (price_of(bytes) > static_cast<std::uint32_t>(equal_share_ - account.spent)) [[unlikely]] {
      return false;
    }
    account.spent += static_cast<std::int32_t>(price_of(bytes));
    return true;
  }

  /// A pushed message of this length no longer takes room here.
  void refund(Rank sender, std::uint32_t bytes) {
    if (bytes > free_bytes) [[unlikely]] {
      owe(sender, bytes);
    }
  }

  /// The same with no call, or nothing. It fails if the sender is not a recent peer, or is due a
  /// payment.
  [[nodiscard, gnu::always_inline]] bool try_to_refund(Rank sender, std::uint32_t bytes) {
    if (bytes <= free_bytes) [[likely]] {
      return true;
    }
    Peer& peer = engine_.likeliest_peer(sender);
    const std::uint32_t owed = peer.account.owed + price_of(bytes);
    if (peer.rank != sender || is_due(peer, owed)) [[unlikely]] {
      return false;
    }
    peer.account.owed = owed;
    return true;
  }

  /// The sender offered a message that it would have pushed, had it the credit.
  void ran_short(Rank sender);

 private:
  /// What the receiver's pool really sets aside, for a message that is not free.
  static std::uint32_t price_of(std::uint32_t bytes) {
    static_assert(free_bytes >= BlockPool::smallest_block);
    return (UINT32_MAX >> __builtin_clz(bytes - 1)) + 1;
  }

  [[nodiscard]] std::uint32_t window_of(const Peer& sender) const {
    return static_cast<std::uint32_t>(equal_share_) + sender.account.granted;
  }

  [[nodiscard]] bool is_due(const Peer& sender, std::uint32_t owed) const {
    return owed >= window_of(sender) / 2;
  }

  void owe(Rank sender, std::uint32_t bytes);
  void pay(Peer& sender);
  static void on_payment(void* context, const Envelope& envelope, const std::byte* data);

  Engine& engine_;
  std::int32_t equal_share_;
  std::uint32_t reserve_;
  Handler handler_{on_payment, nullptr, nullptr, this};
};

}  // namespace toroid::msg
