#include "tagged/credits.hpp"

#include <algorithm>

#include "protocols/notice.hpp"

namespace toroid::msg {
namespace {

/// What the receiver's pool really sets aside.
std::uint32_t price_of(std::uint32_t bytes) {
  return static_cast<std::uint32_t>(BlockPool::block_size(bytes));
}

std::uint32_t half_of_bound(const Job& job) { return job.tuning.unexpected_kib * 512; }

}  // namespace

Credits::Credits(Engine& engine)
    : engine_{engine},
      equal_share_{half_of_bound(engine.job()) / engine.job().ranks},
      reserve_{half_of_bound(engine.job())} {
  engine.set_handler(Dispatch::credit, handler_);
}

Account& Credits::account_of(Peer& peer) {
  if (peer.account == nullptr) [[unlikely]] {
    peer.account = &engine_.pool().make<Account>();
    *peer.account = {equal_share_, equal_share_, 0};
  }
  return *peer.account;
}

bool Credits::try_to_debit(Peer& receiver, std::uint32_t bytes) {
  Account& account = account_of(receiver);
  if (account.credit < price_of(bytes)) {
    return false;
  }
  account.credit -= price_of(bytes);
  return true;
}

void Credits::owe(Rank sender, std::uint32_t bytes) {
  Peer& peer = engine_.peer(sender);
  Account& account = account_of(peer);
  account.owed += price_of(bytes);
  if (account.owed >= account.window / 2) {
    pay(peer);
  }
}

void Credits::ran_short(Rank sender) {
  // Enough for a few of the longest pushed messages, so that one peer cannot take the whole
  // reserve.
  const std::uint64_t wide_window = std::uint64_t{8} * price_of(engine_.job().tuning.eager_limit);
  Peer& peer = engine_.peer(sender);
  Account& account = account_of(peer);
  if (account.window < wide_window) {
    const auto more =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(wide_window - account.window, reserve_));
    reserve_ -= more;
    account.window += more;
    account.owed += more;
  }
  if (account.owed != 0) {
    pay(peer);
  }
}

void Credits::pay(Peer& sender) {
  const hal::WireWord amount = std::exchange(sender.account->owed, 0);
  send_notice(engine_, sender, Dispatch::credit, &amount, sizeof amount);
}

void Credits::on_payment(void* context, const Envelope& envelope, const std::byte* /*data*/) {
  auto& credits = *static_cast<Credits*>(context);
  credits.account_of(credits.engine_.peer(envelope.source)).credit +=
      static_cast<const hal::WireWord*>(envelope.info)->get();
}

}  // namespace toroid::msg
