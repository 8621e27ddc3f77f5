// Every algorithm against a plain reference, over random groups, roots, counts, types and
// operations.
//
//   every_algorithm SEED TEAMS
//
// Rank 0 logs each algorithm that ran on a team that it is in, so that a suite can see that all
// did.
#include <algorithm>
#include <bit>

#include "collectives/collective.hpp"
#include "stack.hpp"
#include "support/on_rank.hpp"

using namespace toroid;
using namespace toroid::test;
using msg::Algorithm;
using msg::CollectiveKind;
using msg::Element;
using msg::Operator;

namespace {

constexpr std::size_t room = 40'000;
constexpr std::uint8_t guard = 0xa5;

struct Type {
  Element element;
  std::uint32_t extent;
  std::uint32_t value_bytes;
  bool is_real;
  bool is_located = false;
};

constexpr std::array<Type, 19> types{
    {{Element::byte, 1, 1, false},
     {Element::boolean, 1, 1, false},
     {Element::int8, 1, 1, false},
     {Element::uint8, 1, 1, false},
     {Element::int16, 2, 2, false},
     {Element::uint16, 2, 2, false},
     {Element::int32, 4, 4, false},
     {Element::uint32, 4, 4, false},
     {Element::int64, 8, 8, false},
     {Element::uint64, 8, 8, false},
     {Element::float32, 4, 4, true},
     {Element::float64, 8, 8, true},
     {Element::complex32, 8, 4, true},
     {Element::complex64, 16, 8, true},
     {Element::short_int, 8, 2, false, true},
     {Element::int_int, 8, 4, false, true},
     {Element::long_int, sizeof(msg::Located<long>), sizeof(long), false, true},
     {Element::float_int, 8, 4, true, true},
     {Element::double_int, 16, 8, true, true}}};

template <typename Value>
void store(std::uint8_t* at, Value value) {
  hal::copy(at, &value, sizeof value);
}

/// Reals are small whole numbers, so that every order of operations gives the same bits. A third of
/// the integers are 0, and pairs often tie.
void make_operands(const Type& type, Operator op, std::span<std::uint8_t> bytes, int seed) {
  Sequence random{seed};
  const std::uint32_t stride = type.is_located ? type.extent : type.value_bytes;
  for (std::uint8_t* at = bytes.data(); at != bytes.data() + bytes.size(); at += stride) {
    const int small = op == Operator::product ? static_cast<int>(random.below(2)) * 2 - 1
                                              : static_cast<int>(random.below(7)) - 3;
    if (type.is_real) {
      type.value_bytes == 4 ? store(at, static_cast<float>(small))
                            : store(at, static_cast<double>(small));
    } else {
      const std::uint32_t kind = random.below(3);
      for (std::uint32_t index = 0; index < type.value_bytes; ++index) {
        at[index] = static_cast<std::uint8_t>(kind == 0         ? 0
                                              : type.is_located ? kind * 100
                                                                : random.below(256));
      }
    }
    if (type.is_located) {
      store(at + type.extent / 2, static_cast<int>(random.below(9)) - 4);
    }
  }
}

bool same_values(const Type& type, std::span<const std::uint8_t> a, const std::uint8_t* b) {
  for (std::size_t index = 0; index < a.size(); ++index) {
    const std::size_t offset = index % type.extent;
    const bool is_padding =
        type.is_located && offset >= type.value_bytes && offset - type.extent / 2 >= sizeof(int);
    if (!is_padding && a[index] != b[index]) {
      return false;
    }
  }
  return true;
}

class Trials {
 public:
  explicit Trials(int seed) : random_{seed} {}

  void run(msg::Team& team) {
    team_ = &team;
    for (unsigned kind = 0; kind < hal::menus.size(); ++kind) {
      for (const Algorithm algorithm : hal::menus[kind].algorithms) {
        kind_ = static_cast<CollectiveKind>(kind);
        preferred_ = algorithm;
        trial();
      }
    }
  }

  void reseed(int seed) { random_ = Sequence{seed}; }

 private:
  [[nodiscard]] const msg::Group& group() const { return team_->group(); }

  /// Spread evenly over the powers of two.
  std::size_t length_below(std::size_t limit) {
    const auto bits = static_cast<std::uint32_t>(std::bit_width(limit));
    return random_.below(
        std::min(static_cast<std::uint32_t>(limit), 2U << random_.below(bits + 2)));
  }

  std::span<std::uint8_t> guarded_output(std::size_t bytes, std::size_t offset = 16) {
    output_[offset - 1] = output_[offset + bytes] = guard;
    result_ = output_.subspan(offset, bytes);
    std::ranges::fill(result_, 0);
    return result_;
  }

  template <typename Start>
  void complete(Start start) {
    compute_for_ticks(skew_.below(60));
    msg::Collective collective{*team_, {}, preferred_};
    start(collective);
    team_->engine().wait_until(
        [&] { return collective.finished(); },
        [&] { return collective.waiting(hal::name_of(collective.algorithm())); });
    RANK_CHECK(collective.overrun() == nullptr);
    RANK_CHECK(*(result_.data() - 1) == guard && *(result_.data() + result_.size()) == guard);
    if (own_rank() == 0) {
      hal::log("%s %s\n", hal::menus[static_cast<unsigned>(kind_)].name,
               hal::name_of(collective.algorithm()));
    }
  }

  void trial() {
    const std::uint32_t root = random_.below(group().size);
    const auto seed = static_cast<int>(random_.below(1 << 20));
    switch (kind_) {
      case CollectiveKind::barrier:
        return barrier_trial();
      case CollectiveKind::broadcast:
        return broadcast_trial(root, seed);
      case CollectiveKind::allgather:
        return allgather_trial(seed);
      case CollectiveKind::alltoall:
        return alltoall_trial(seed);
      default:
        return reduction_trial(root, seed);
    }
  }

  void barrier_trial() {
    guarded_output(0);
    std::uint64_t entered = 0;
    complete([&](msg::Collective& collective) {
      entered = hal::cycles();
      collective.barrier();
    });
    const std::uint64_t left = hal::cycles();
    kind_ = CollectiveKind::allreduce;
    preferred_ = Algorithm::doubling;
    complete([&](msg::Collective& collective) {
      collective.allreduce({combiner_for(Operator::max, Element::uint64), 1, sizeof entered,
                            &entered, &entered, Operator::max, Element::uint64});
    });
    RANK_CHECK(left >= entered);
  }

  void broadcast_trial(std::uint32_t root, int seed) {
    const std::size_t bytes = length_below(room);
    const std::span buffer = guarded_output(bytes, 1 + skew_.below(16));
    if (group().self == root) {
      fill(buffer, seed);
    }
    complete(
        [&](msg::Collective& collective) { collective.broadcast(root, buffer.data(), bytes); });
    RANK_CHECK(holds(buffer, seed));
  }

  void reduction_trial(std::uint32_t root, int seed) {
    const Type* type = nullptr;
    Operator op{};
    do {
      type = &types[random_.below(types.size())];
      op = static_cast<Operator>(random_.below(static_cast<unsigned>(Operator::min_location) + 1));
      // The signs of zeroes in a complex product depend on the order.
    } while (combiner_for(op, type->element) == nullptr ||
             (op == Operator::product && type->extent != type->value_bytes));
    const msg::Combine combine = combiner_for(op, type->element);
    const std::size_t count = length_below(room / type->extent / group().size);
    const std::size_t bytes = count * type->extent;
    const bool gets_result = kind_ == CollectiveKind::allreduce || group().self == root;
    const std::span result = guarded_output(bytes);
    const std::span own = random_.below(2) == 0 && gets_result ? result : input_.first(bytes);
    make_operands(*type, op, own, seed + static_cast<int>(group().self));

    const msg::Reduction reduction{
        combine, count,        bytes, own.data(), gets_result ? result.data() : nullptr,
        op,      type->element};
    complete([&](msg::Collective& collective) {
      kind_ == CollectiveKind::reduce ? collective.reduce(root, reduction)
                                      : collective.allreduce(reduction);
    });
    if (gets_result) {
      make_operands(*type, op, expected_.first(bytes), seed);
      for (std::uint32_t member = 1; member < group().size; ++member) {
        make_operands(*type, op, input_.first(bytes), seed + static_cast<int>(member));
        combine(expected_.data(), input_.data(), expected_.data(), count);
      }
      if (!same_values(*type, result, expected_.data())) {
        hal::abort_job(1, "%s got operator %d wrong on %zu of element %d", hal::name_of(preferred_),
                       static_cast<int>(op), count, static_cast<int>(type->element));
      }
    }
  }

  static msg::Blocks blocks_of(std::span<std::uint8_t> all, std::size_t bytes) {
    return {reinterpret_cast<std::byte*>(all.data()), bytes, 1, nullptr, nullptr};
  }

  void allgather_trial(int seed) {
    const std::size_t bytes = length_below(room / group().size);
    const std::span all = guarded_output(bytes * group().size, 1 + skew_.below(16));
    fill(all.subspan(group().self * bytes, bytes), seed + static_cast<int>(group().self));
    complete([&](msg::Collective& collective) { collective.allgather(blocks_of(all, bytes)); });
    for (std::uint32_t member = 0; member < group().size; ++member) {
      RANK_CHECK(holds(all.subspan(member * bytes, bytes), seed + static_cast<int>(member)));
    }
  }

  void alltoall_trial(int seed) {
    const std::size_t bytes = length_below(room / group().size);
    const std::span incoming = guarded_output(bytes * group().size, 1 + skew_.below(16));
    const auto seed_of = [&](std::uint32_t from, std::uint32_t to) {
      return seed + static_cast<int>(from * group().size + to);
    };
    for (std::uint32_t member = 0; member < group().size; ++member) {
      fill(input_.subspan(member * bytes, bytes), seed_of(group().self, member));
    }
    complete([&](msg::Collective& collective) {
      collective.alltoall(blocks_of(input_, bytes), blocks_of(incoming, bytes));
    });
    for (std::uint32_t member = 0; member < group().size; ++member) {
      const std::span block = incoming.subspan(member * bytes, bytes);
      RANK_CHECK(member == group().self ? is_blank(block)
                                        : holds(block, seed_of(member, group().self)));
    }
  }

  Sequence random_;
  Sequence skew_{own_rank()};
  msg::Team* team_ = nullptr;
  CollectiveKind kind_{};
  Algorithm preferred_{};
  std::span<std::uint8_t> input_ = make_bytes(room), expected_ = make_bytes(room);
  std::span<std::uint8_t> output_ = make_bytes(room + 32), result_;
};

/// In turn: all but a few ranks, a box, and any ranks at all. They are listed in a random order.
std::span<msg::Rank> random_members(const msg::Job& job, unsigned turn, Sequence& random,
                                    std::span<msg::Rank> list) {
  msg::Box box{};
  for (unsigned axis = 0; axis < torus::axes; ++axis) {
    const bool is_whole = turn % 3 != 1 || random.below(2) == 0;
    box.low[axis] = is_whole ? 0 : random.below(job.shape.size[axis] / 2 + 1);
    box.high[axis] =
        std::max(box.low[axis], job.shape.size[axis] - 1 -
                                    (is_whole ? 0 : random.below(2) % job.shape.size[axis]));
  }
  const std::uint32_t cores = turn % 3 == 1 ? 1 + random.below(15) : 15;
  const std::array absent{random.below(job.ranks), random.below(2 * job.ranks)};
  std::size_t count = 0;
  for (std::uint32_t rank = 0; rank < job.ranks; ++rank) {
    const torus::Place place = job.map.place_of(msg::Rank{rank});
    const bool is_left_out = turn % 3 == 0 ? rank == absent[0] || rank == absent[1]
                                           : turn % 3 == 2 && random.below(2) == 0;
    if (box.holds(place.node) && (cores >> place.core & 1) != 0 && !is_left_out) {
      list[count] = msg::Rank{rank};
      std::swap(list[count], list[random.below(static_cast<std::uint32_t>(count) + 1)]);
      ++count;
    }
  }
  return list.first(count);
}

}  // namespace

int main(int argc, char** argv) {
  RANK_CHECK(argc == 3);
  const int seed = number_in(argv[1]);
  msg::Stack& stack = msg::Stack::start();
  const msg::Job& job = stack.engine.job();
  Trials trials{seed};
  const msg::Group everyone{msg::Rank{0}, job.ranks, job.rank};
  msg::Team world{stack, everyone, 0};
  trials.run(world);

  Sequence random{seed};
  const std::span list = make_array<msg::Rank>(job.ranks);
  for (unsigned turn = 0; turn < static_cast<unsigned>(number_in(argv[2])); ++turn) {
    const msg::Group group{stack.engine.pool(), random_members(job, turn, random, list), job.rank};
    const bool is_founded = random.below(4) != 0;
    if (group.self != msg::Group::nobody) {
      msg::Team team{stack, group, 1 + turn};
      msg::Collective founding{team};
      founding.found(is_founded ? &team : nullptr);
      stack.engine.wait_until([&] { return founding.finished(); },
                              [&] { return founding.waiting("founding"); });
      trials.reseed(seed + 1000 * static_cast<int>(turn + 1));
      trials.run(team);
    }
    group.release(stack.engine.pool());
  }
  return 0;
}
