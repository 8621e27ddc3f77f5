#include "collectives/schedules/on_tree.hpp"

namespace toroid::msg {
namespace {

using Kind = tree::Number::Kind;

struct Makeup {
  Element element;
  tree::Number number;
  std::uint8_t numbers = 1;
};

constexpr std::array<Makeup, 19> makeups{{{Element::byte, {Kind::natural, 1}},
                                          {Element::boolean, {Kind::natural, 1}},
                                          {Element::int8, {Kind::integer, 1}},
                                          {Element::uint8, {Kind::natural, 1}},
                                          {Element::int16, {Kind::integer, 2}},
                                          {Element::uint16, {Kind::natural, 2}},
                                          {Element::int32, {Kind::integer, 4}},
                                          {Element::uint32, {Kind::natural, 4}},
                                          {Element::int64, {Kind::integer, 8}},
                                          {Element::uint64, {Kind::natural, 8}},
                                          {Element::float32, {Kind::real, 4}},
                                          {Element::float64, {Kind::real, 8}},
                                          {Element::complex32, {Kind::real, 4}, 2},
                                          {Element::complex64, {Kind::real, 8}, 2},
                                          {Element::short_int, {Kind::integer, 2}},
                                          {Element::int_int, {Kind::integer, 4}},
                                          {Element::long_int, {Kind::integer, sizeof(long)}},
                                          {Element::float_int, {Kind::real, 4}},
                                          {Element::double_int, {Kind::real, 8}}}};

/// By Element.
constexpr auto recipes = [] {
  std::array<TreeRecipe, static_cast<unsigned>(Element::double_double) + 1> table{};
  for (const Makeup& makeup : makeups) {
    table[static_cast<unsigned>(makeup.element)] = {{}, makeup.number, makeup.numbers};
  }
  return table;
}();

TreeRecipe recipe_of(const Reduction& reduction) {
  TreeRecipe recipe = recipes[static_cast<unsigned>(reduction.element)];
  recipe.op = reduction.op;
  return recipe;
}

}  // namespace

Progress InterruptBarrier::advance() {
  if (!entered_) [[unlikely]] {
    entered_ = true;
    port_.enter_barrier();
  }
  return port_.barrier_passed() ? Progress::done : Progress::none;
}

Progress TreeBroadcast::advance() {
  const Progress progress = driver_.advance(port_);
  if (driver_.sent_bytes() > bytes_) [[unlikely]] {
    executor_.note_overrun(root_, driver_.sent_bytes(), bytes_);
  }
  return progress;
}

[[gnu::cold]] Progress PackedTreeBroadcast::advance() {
  // Finding its place in the datatype costs as much as packing 300 bytes.
  constexpr std::size_t slice = 4096;
  const bool is_root = executor_.group().self == root_;
  const std::size_t limit = std::min(driver_.moved_bytes() + slice, bytes_);
  std::byte* const next = static_cast<std::byte*>(cargo_.start) + done_;
  if (is_root && limit > done_) {
    cargo_.packer->pack(done_, next, limit - done_);
    done_ = limit;
  }
  driver_.hold_at(limit);
  const Progress progress = TreeBroadcast::advance();
  if (const std::size_t moved = driver_.moved_bytes(); moved > done_) {
    cargo_.packer->unpack(done_, next, moved - done_);
    done_ = moved;
  }
  return progress;
}

[[gnu::cold]] TreeRecipe tree_recipe_for(const Reduction& reduction) {
  if (reduction.user != nullptr || reduction.op == Operator::product) {
    return {};
  }
  const TreeRecipe recipe = recipe_of(reduction);
  const bool is_logical = recipe.op >= Operator::logical_and && recipe.op <= Operator::logical_xor;
  return is_logical && recipe.number.kind == Kind::real ? TreeRecipe{} : recipe;
}

void push_tree_reduction(Executor& executor, const Reduction& reduction, void* output) {
  const TreeRecipe recipe = recipe_of(reduction);
  const tree::Vectors vectors{reduction.input, output, reduction.count * recipe.numbers};
  if (recipe.is_real_sum()) {
    executor.push_on_tree<TreeTrip<tree::ExactSum>>(recipe.number.bytes, vectors,
                                                    executor.group().size);
  } else if (vectors.count <= tree::EncodedLine::most_elements) {
    executor.push_on_tree<TreeTrip<tree::EncodedLine>>(recipe.op, recipe.number, vectors);
  } else {
    executor.push_on_tree<TreeTrip<tree::Encoded>>(recipe.op, recipe.number, vectors);
  }
}

[[gnu::cold]] void push_combining_barrier(Executor& executor) {
  std::byte* const token = executor.borrow(1);
  push_tree_reduction(executor, {nullptr, 1, 1, token, token, Operator::bit_or, Element::byte},
                      token);
}

}  // namespace toroid::msg
