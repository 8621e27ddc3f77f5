// Rank 4 sends pairs of messages to rank 0, which computes with interrupts on. Ranks 1 to 3 share
// rank 0's node, and keep its register port so busy that a write takes some ticks to arrive.
#include "support/dcmf_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

constexpr unsigned rounds = 120;

std::uint64_t start_of(unsigned round, unsigned ticks = 0) {
  return (20'000 + 400 * round + ticks) * hal::cycles_per_tick;
}

void crowd_the_port() {
  const auto address = hal::register_at(hal::block::group, static_cast<unsigned>(own_rank()),
                                        hal::group_register::interrupt_enable);
  for (Sequence bursts{own_rank()}; hal::cycles() < start_of(rounds);) {
    for (unsigned writes = bursts.below(40); writes != 0; --writes) {
      hal::write(address, 0);
    }
    RANK_CHECK(hal::read(address) == 0);
  }
}

void none_is_lost() {
  Discarder discarder;
  Inbox inbox{discarder};
  DCMF_Configure_t configuration{DCMF_THREAD_SINGLE,
                                 own_rank() == 0 ? DCMF_INTERRUPTS_ON : DCMF_INTERRUPTS_OFF};
  DCMF_Messager_configure(&configuration, nullptr);
  RANK_CHECK(hal::cycles() < start_of(0));
  if (own_rank() % 4 != 0) {
    return crowd_the_port();
  }
  unsigned sent = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    if (own_rank() == 0) {
      compute_until(start_of(round + 1));
      RANK_CHECK(__atomic_load_n(&inbox.finished, __ATOMIC_ACQUIRE) == 2 * (round + 1));
      continue;
    }
    for (const unsigned delay : {0U, 15 + round / 2}) {
      DCMF_Request_t* const request = new_request();
      compute_until(start_of(round, delay));
      DCMF_Send(inbox.protocol, request, counting(sent), DCMF_MATCH_CONSISTENCY, 0, 0, nullptr,
                nullptr, 0);
    }
    advance_until(sent, 2 * (round + 1));
  }
}

}  // namespace

int main(int argc, char** argv) { return run_cases(argc, argv, {{"none_is_lost", none_is_lost}}); }
