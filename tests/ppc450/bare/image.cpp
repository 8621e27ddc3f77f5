// The bare image: the project's own start-up code, every layer of the firmware, and no kernel.
#include "collective_net/encodings.hpp"
#include "hal/contract.hpp"
#include "support/dcmf_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

/// Neighbouring ranks pass a ball to and fro, and each adds one to its first byte.
void ping_pong() {
  constexpr unsigned rounds = 20;
  struct {
    std::span<std::uint8_t> ball = make_bytes(8);
    void arrived(const DCQuad& /*info*/, std::size_t /*peer*/, std::span<const std::uint8_t> data) {
      ball[0] = static_cast<std::uint8_t>(data[0] + 1);
    }
  } player;
  Inbox inbox{player};

  const auto side = static_cast<unsigned>(own_rank() % 2);
  unsigned sent = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    advance_until(inbox.finished, round + side);
    DCMF_Send(inbox.protocol, new_request(), counting(sent), DCMF_MATCH_CONSISTENCY,
              static_cast<std::size_t>(own_rank() ^ 1), player.ball.size(), chars(player.ball),
              nullptr, 0);
    advance_until(sent, round + 1);
  }
  advance_until(inbox.finished, rounds);
  RANK_CHECK(player.ball[0] == 2 * rounds - side);
}

void tree_allreduce() {
  const tree::Port job{contract::own_group(), tree::ClassId::job};
  int value = own_rank() + 1;
  tree::Encoded sum{
      tree::Operator::sum, {tree::Number::Kind::integer, sizeof value}, {&value, &value, 1}};
  while (sum.advance(job) != tree::Progress::done) {
  }
  RANK_CHECK(value == all_ranks() * (all_ranks() + 1) / 2);
}

void formats() {
  hal::log("[%5d|%-4u|%03x|%#x|%lld|%zu|%.2s|%c|100%%]\n", -42, 7U, 10U, 255U, -(1LL << 40),
           std::size_t{9}, "abc", 'z');
}

/// The heap is smaller than all that this takes, so it must join what is given back.
void heap_reuse() {
  for (std::size_t bytes = 1000; bytes < 100'000; bytes += bytes / 4) {
    const auto first = make_bytes(bytes);
    const auto second = make_bytes(bytes);
    RANK_CHECK(is_blank(first) && is_blank(second));
    fill(first, 1);
    fill(second, 2);
    RANK_CHECK(holds(first, 1));
    hal::release(first.data(), bytes);
    hal::release(second.data(), bytes);
  }
}

void system_call() { __asm__ volatile("sc"); }

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"hal_contract", contract::whole},
                    {"ping_pong", ping_pong},
                    {"tree_allreduce", tree_allreduce},
                    {"formats", formats},
                    {"heap_reuse", heap_reuse},
                    {"system_call", system_call}});
}
