// The tree and the global interrupts, through their drivers alone.
#include <array>

#include "collective_net/broadcast.hpp"
#include "collective_net/encodings.hpp"
#include "conformance/cases.hpp"

namespace toroid::test::conformance {
namespace {

tree::Port job_port() { return {own_place().core, tree::ClassId::job}; }

template <typename Transfer>
void complete(Transfer transfer) {
  const tree::Port port = job_port();
  await([&] {
    tree::Progress progress = tree::Progress::some;
    while (progress == tree::Progress::some) {
      progress = transfer.advance(port);
    }
    return progress == tree::Progress::done;
  });
}

template <typename Value, std::size_t Count>
void reduce(tree::Operator op, std::array<Value, Count>& values) {
  complete(tree::Encoded{
      op, {tree::Number::Kind::integer, sizeof(Value)}, {values.data(), values.data(), Count}});
}

}  // namespace

void tree_broadcast() {
  for (const int root : {0, all_ranks() - 1}) {
    const auto data = make_bytes(300);
    if (own_rank() == root) {
      fill(data, root);
    }
    complete(tree::Broadcast{own_rank() == root, data.data(), data.size()});
    RANK_CHECK(holds(data, root));
  }
}

/// A line that was written twice, or read twice, would put every later sum out of step.
void tree_reduction() {
  const std::int64_t ranks = all_ranks();
  for (std::int64_t round = 1; round <= 6; ++round) {
    // The low words carry into the high ones.
    std::array<std::int64_t, 5> sums{0xffff'ffff, -round, own_rank(), 0, round << 40};
    reduce(tree::Operator::sum, sums);
    const std::array<std::int64_t, 5> expected{0xffff'ffff * ranks, -round * ranks,
                                               ranks * (ranks - 1) / 2, 0, (round << 40) * ranks};
    RANK_CHECK(sums == expected);
  }
  std::array greatest{own_rank(), -own_rank()};
  reduce(tree::Operator::max, greatest);
  RANK_CHECK(greatest[0] == all_ranks() - 1 && greatest[1] == 0);
}

/// One rank holds back until the others have said, over the tree, that the barrier is still shut.
void global_barrier() {
  tree::Port port = job_port();
  for (const int late : {0, all_ranks() - 1, all_ranks() / 2}) {
    std::array passed_early{0};
    if (own_rank() != late) {
      port.enter_barrier();
    }
    reduce(tree::Operator::max, passed_early);
    passed_early[0] = own_rank() != late && port.barrier_passed() ? 1 : 0;
    reduce(tree::Operator::max, passed_early);
    RANK_CHECK(passed_early[0] == 0);
    if (own_rank() == late) {
      port.enter_barrier();
    }
    await([&] { return port.barrier_passed(); });
  }
}

}  // namespace toroid::test::conformance
