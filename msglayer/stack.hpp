// All of one rank's message layer. It hangs from the HAL's per-rank pointer.
#pragma once

#include "collectives/team.hpp"
#include "core/interrupts.hpp"
#include "protocols/eager.hpp"
#include "protocols/early_messages.hpp"
#include "tagged/withdrawals.hpp"

namespace toroid::mpi {
struct Library;
}

namespace toroid::dcmf {
class Messager;
}

namespace toroid::shared {
struct Runtime;
}

namespace toroid::msg {

struct Stack {
  Engine engine{
      {nullptr, receive_eager_start, receive_eager_data, receive_offer, receive_offer_taken}};
  EarlyMessages early_messages{engine};
  Mailbox mailbox{engine};
  Withdrawals withdrawals{mailbox};
  Interrupts interrupts{engine};
  Commons commons;
  mpi::Library* mpi = nullptr;
  bool mpi_finalized = false;
  dcmf::Messager* dcmf = nullptr;
  shared::Runtime* shared = nullptr;

  /// Null until `start` has been called on this rank.
  [[nodiscard]] static Stack* current() { return static_cast<Stack*>(hal::rank_state()); }

  /// Only the first call does anything. It needs no other rank: early packets wait in the network.
  static Stack& start();
  [[nodiscard]] static Stack& current_or_start() {
    return current() != nullptr ? *current() : start();
  }
};

}  // namespace toroid::msg
