// Bounds the payload that a rank holds for receives that are not yet posted, however many peers
// send. A sender spends credit on each message that it pushes, and with too little it offers a
// rendezvous instead. Half of the bound is shared equally from the start, which needs no state
// until two ranks meet. The other half goes to the peers that run short.
#pragma once

#include "protocols/send.hpp"

namespace toroid::msg {

struct Account {
  std::uint32_t credit;  ///< What this rank may push to the peer.
  std::uint32_t window;  ///< All that the peer has been allowed.
  std::uint32_t owed;    ///< Of that, what is free again and not yet given back.
};

class Credits {
 public:
  /// So little takes no more room than an offer would, and is free.
  static constexpr std::uint32_t free_bytes = 32;

  explicit Credits(Engine& engine);

  [[nodiscard]] bool try_to_spend(Peer& receiver, std::uint32_t bytes) {
    return bytes <= free_bytes || try_to_debit(receiver, bytes);
  }

  /// A pushed message of this length no longer takes room here.
  void refund(Rank sender, std::uint32_t bytes) {
    if (bytes > free_bytes) {
      owe(sender, bytes);
    }
  }

  /// The sender offered a message that it would have pushed, had it the credit.
  void ran_short(Rank sender);

 private:
  Account& account_of(Peer& peer);
  bool try_to_debit(Peer& receiver, std::uint32_t bytes);
  void owe(Rank sender, std::uint32_t bytes);
  void pay(Peer& sender);
  static void on_payment(void* context, const Envelope& envelope, const std::byte* data);

  Engine& engine_;
  std::uint32_t equal_share_;
  std::uint32_t reserve_;
  Handler handler_{on_payment, nullptr, nullptr, this};
};

}  // namespace toroid::msg
