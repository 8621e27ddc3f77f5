#include "tagged/credits.hpp"

#include <algorithm>

#include "protocols/notice.hpp"

namespace toroid::msg {
namespace {

std::uint32_t half_of_bound(const Job& job) { return job.tuning.unexpected_kib * 512; }

}  // namespace

Credits::Credits(Engine& engine)
    : engine_{engine},
      equal_share_{static_cast<std::int32_t>(half_of_bound(engine.job()) / engine.job().ranks)},
      reserve_{half_of_bound(engine.job())} {
  engine.set_handler(Dispatch::credit, handler_);
}

void Credits::owe(Rank sender, std::uint32_t bytes) {
  Peer& peer = engine_.peer(sender);
  peer.account.owed += price_of(bytes);
  if (is_due(peer, peer.account.owed)) [[unlikely]] {
    pay(peer);
  }
}

void Credits::ran_short(Rank sender) {
  // Enough for a few of the longest pushed messages, so that one peer cannot take the whole
  // reserve.
  const std::uint64_t wide_window = std::uint64_t{8} * price_of(engine_.job().tuning.eager_limit);
  Peer& peer = engine_.peer(sender);
  if (window_of(peer) < wide_window) {
    const auto more = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(wide_window - window_of(peer), reserve_));
    reserve_ -= more;
    peer.account.granted += more;
    peer.account.owed += more;
  }
  if (peer.account.owed != 0) {
    pay(peer);
  }
}

void Credits::pay(Peer& sender) {
  const hal::WireWord amount = std::exchange(sender.account.owed, 0);
  send_notice(engine_, sender, Dispatch::credit, &amount, sizeof amount);
}

void Credits::on_payment(void* context, const Envelope& envelope, const std::byte* /*data*/) {
  static_cast<Credits*>(context)->engine_.peer(envelope.source).account.spent -=
      static_cast<std::int32_t>(static_cast<const hal::WireWord*>(envelope.info)->get());
}

}  // namespace toroid::msg
