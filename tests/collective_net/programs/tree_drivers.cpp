// The drivers of the collective network against the RTL.
#include <algorithm>
#include <array>
#include <bit>

#include "collective_net/broadcast.hpp"
#include "collective_net/exact_sum.hpp"
#include "support/on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

template <typename Transfer>
void complete(const tree::Port& port, Transfer&& transfer) {
  for (tree::Progress progress{}; (progress = transfer.advance(port)) != tree::Progress::done;) {
    if (progress == tree::Progress::none) {
      hal::wait_for_event({"a tree test"});
    }
  }
}

void pass_barrier(tree::Port& port) {
  port.enter_barrier();
  await([&] { return port.barrier_passed(); });
}

template <typename Value>
Value reduced(const tree::Port& port, tree::Operator op, Value value) {
  complete(port,
           tree::Encoded{op, {tree::Number::Kind::integer, sizeof value}, {&value, &value, 1}});
  return value;
}

std::uint32_t tick() { return static_cast<std::uint32_t>(hal::cycles() / hal::cycles_per_tick); }

void barriers(tree::Port& job) {
  Sequence delays{own_rank()};
  for (int round = 0; round < 12; ++round) {
    compute_for_ticks(delays.below(200));
    const std::uint32_t entered = tick();
    pass_barrier(job);
    const std::uint32_t left = tick();
    if (round % 3 == 0) {
      RANK_CHECK(left > reduced(job, tree::Operator::max, entered));
    }
  }
}

void and_and_or(tree::Port& job) {
  if (own_rank() == all_ranks() - 1) {
    job.enter_barrier();
  }
  while (job.status()[hal::tree_status::any] == 0) {
  }
  RANK_CHECK(job.status()[hal::tree_status::every] == 0);
  reduced(job, tree::Operator::sum, 0);
  if (own_rank() != all_ranks() - 1) {
    job.enter_barrier();
  }
  await([&] { return job.barrier_passed(); });
  RANK_CHECK(job.status()[hal::tree_status::every] == 1);
  reduced(job, tree::Operator::sum, 0);
}

void check_broadcast(const tree::Port& port, bool is_root, std::span<std::uint8_t> memory,
                     std::size_t bytes, int seed) {
  const std::span buffer = memory.subspan(1, bytes);
  std::ranges::fill(memory.first(bytes + 2), 0);
  if (is_root) {
    fill(buffer, seed);
  }
  complete(port, tree::Broadcast{is_root, buffer.data(), bytes});
  RANK_CHECK(holds(buffer, seed) && memory[0] == 0 && memory[bytes + 1] == 0);
}

void broadcasts(tree::Port& job) {
  const std::span memory = make_bytes(5002);
  int root = 0;
  for (const std::size_t bytes : {0U, 1U, 24U, 25U, 56U, 57U, 5000U, 300U}) {
    root = (root + 5) % all_ranks();
    check_broadcast(job, root == own_rank(), memory, bytes, root);
  }
}

/// One operand of each length, with no encoding.
class Raw final : public tree::Codec {
 public:
  Raw(std::uint32_t op, std::uint32_t length) { combine_.start(op, length, 1, false); }
  tree::Progress advance(const tree::Port& port) { return combine_.advance(port, *this); }

  Batch words{};

 private:
  const void* encode(std::size_t, std::uint32_t, std::uint32_t*) override { return words.data(); }
  void* landing(std::size_t) override { return words.data(); }
  void decode(std::size_t, std::uint32_t, std::uint32_t*) override {}

  tree::Combine combine_;
};

void wide_operands(tree::Port& job) {
  const auto ranks = static_cast<std::uint32_t>(all_ranks());
  const auto rank = static_cast<std::uint32_t>(own_rank());
  for (const std::uint32_t length : {2U, 4U, 8U, 24U, 64U}) {
    // Each adds -1 in all but the top word, so carries run the whole way.
    Raw sum{hal::tree_op::add, length};
    std::fill_n(sum.words.begin(), length - 1, UINT32_MAX);
    complete(job, sum);
    RANK_CHECK(sum.words[0] == -ranks && sum.words[length - 1] == ranks - 1);

    // The winner is decided half way, and has the least word after that.
    Raw greatest{hal::tree_op::max, length};
    greatest.words[length / 2 - 1] = rank;
    greatest.words[length - 1] = ranks - rank;
    complete(job, greatest);
    RANK_CHECK(greatest.words[length / 2 - 1] == ranks - 1 && greatest.words[length - 1] == 1);
  }
}

tree::ClassId claim_class() {
  tree::Claim claim{own_place().core};
  claim.start();
  await([&] { return claim.is_answered(); });
  return claim.won();
}

/// Every rank claims at once, twice over: no class is won twice, and all come back.
void claims(tree::Port& job) {
  for (int round = 0; round < 2; ++round) {
    const tree::ClassId won = claim_class();
    const int bit = won == tree::ClassId::job ? 0 : 1 << static_cast<int>(won);
    const int all = reduced(job, tree::Operator::bit_or, bit);
    RANK_CHECK(reduced(job, tree::Operator::sum, bit) == all);
    RANK_CHECK(std::popcount(static_cast<unsigned>(all)) == std::min(all_ranks(), 15));
    if (bit != 0) {
      tree::Port{own_place().core, won}.leave();
    }
    pass_barrier(job);
  }
}

/// Rank 0 wins a class, and the ranks for which `is_member` holds join it.
tree::Port found_class(tree::Port& job, bool is_member) {
  const int won = own_rank() == 0 ? static_cast<int>(claim_class()) : 0;
  const tree::Port port{own_place().core,
                        static_cast<tree::ClassId>(reduced(job, tree::Operator::max, won))};
  RANK_CHECK(port.shares_channel());
  if (is_member) {
    port.join();
    await([&] { return port.is_routed(); });
  }
  pass_barrier(job);
  return port;
}

void a_class_of_some(tree::Port& job) {
  const bool is_member = own_rank() % 3 == 0;
  const std::span memory = make_bytes(1002);
  for (int round = 0; round < 2; ++round) {
    tree::Port port = found_class(job, is_member);
    if (is_member) {
      RANK_CHECK(reduced(port, tree::Operator::sum, 1) == (all_ranks() + 2) / 3);
      pass_barrier(port);
      check_broadcast(port, own_rank() == 0, memory, 1000, round);
      check_broadcast(port, own_rank() == 0, memory, 8, round);
      int sum = own_rank() + 1;
      complete(port, tree::Encoded{tree::Operator::max,
                                   {tree::Number::Kind::integer, sizeof sum},
                                   {&sum, own_rank() == 0 ? &sum : nullptr, 1}});
      RANK_CHECK(own_rank() != 0 || sum == (all_ranks() - 1) / 3 * 3 + 1);
      port.leave();
    }
    pass_barrier(job);
  }
}

/// Odd ranks fill the tree with one class's packets, and even ranks with the other's.
void opposite_orders(tree::Port& job) {
  constexpr std::size_t count = 700;
  const std::array ports{found_class(job, true), found_class(job, true)};
  const std::array sums{make_array<int>(count), make_array<int>(count)};
  std::ranges::fill(sums[0], 1);
  std::ranges::fill(sums[1], 2);
  const auto sum_of = [](std::span<int> values) {
    return tree::Encoded{tree::Operator::sum,
                         {tree::Number::Kind::integer, 4},
                         {values.data(), values.data(), count}};
  };
  std::array transfers{sum_of(sums[0]), sum_of(sums[1])};
  const auto first = static_cast<std::size_t>(own_rank() % 2);
  for (const std::uint32_t until = tick() + 300; tick() < until;) {
    transfers[first].advance(ports[first]);
  }
  for (bool done = false; !done;) {
    done = transfers[1 - first].advance(ports[1 - first]) == tree::Progress::done;
    done &= transfers[first].advance(ports[first]) == tree::Progress::done;
  }
  RANK_CHECK(std::ranges::count(sums[0], all_ranks()) == count);
  RANK_CHECK(std::ranges::count(sums[1], 2 * all_ranks()) == count);
}

void disagree(tree::Port& job) {
  reduced(job, own_rank() == 1 ? tree::Operator::max : tree::Operator::sum, 1);
}

void read_nothing(tree::Port& job) {
  hal::Line line;
  job.receive(line.data(), 1);
  pass_barrier(job);
}

struct TreeCase {
  std::string_view name;
  void (*run)(tree::Port&);
};

constexpr std::array<TreeCase, 9> cases{{{"barriers", barriers},
                                         {"and_and_or", and_and_or},
                                         {"broadcasts", broadcasts},
                                         {"wide_operands", wide_operands},
                                         {"claims", claims},
                                         {"a_class_of_some", a_class_of_some},
                                         {"opposite_orders", opposite_orders},
                                         {"disagree", disagree},
                                         {"read_nothing", read_nothing}}};

}  // namespace

int main(int argc, char** argv) {
  tree::Port job{own_place().core, tree::ClassId::job};
  RANK_CHECK(argc > 1);
  for (const std::string_view name : std::span{argv, static_cast<std::size_t>(argc)}.subspan(1)) {
    const auto* const chosen = std::ranges::find(cases, name, &TreeCase::name);
    RANK_CHECK(chosen != cases.end());
    chosen->run(job);
  }
  return 0;
}
