#include "collective_net/encodings.hpp"

#include <limits>

#include "hal/bytes.hpp"

namespace toroid::tree {
namespace {

using Order = Encoding::Order;

template <typename Bits>
constexpr Bits sign_bit = Bits{1} << (std::numeric_limits<Bits>::digits - 1);

/// Below zero, a real's bits fall as it rises. `if_negative` leaves the sign alone, so this undoes
/// itself.
template <typename Bits>
Bits straightened(const Order& order, Bits bits) {
  const auto all_if_negative = static_cast<Bits>(-(bits / sign_bit<Bits>));
  return static_cast<Bits>(bits ^ (all_if_negative & order.if_negative));
}

template <typename Bits>
Bits key_of(const Order& order, Bits bits) {
  return static_cast<Bits>(straightened(order, bits) ^ order.always);
}

template <typename Bits>
Bits bits_of(const Order& order, std::uint64_t key) {
  return straightened(order, static_cast<Bits>(key ^ order.always));
}

// Each of these stores one element as an operand, and loads it back.

template <typename Bits>
struct Narrow {
  using Element = Bits;
  static constexpr std::uint8_t words = 1;
  static void store(const Order& order, Bits bits, std::uint32_t* to) { *to = key_of(order, bits); }
  static void load(const Order& order, const std::uint32_t* from, Bits& bits) {
    bits = bits_of<Bits>(order, *from);
  }
};

template <unsigned High>
struct Wide {
  using Element = std::uint64_t;
  static constexpr std::uint8_t words = 2;
  static void store(const Order& order, Element bits, std::uint32_t* to) {
    to[High] = hal::high_word(key_of(order, bits));
    to[1 - High] = hal::low_word(key_of(order, bits));
  }
  static void load(const Order& order, const std::uint32_t* from, Element& bits) {
    bits = bits_of<Element>(order, hal::joined(from[High], from[1 - High]));
  }
};

template <typename Bits>
struct Truth {
  using Element = Bits;
  static constexpr std::uint8_t words = 1;
  static void store(const Order& /*order*/, Bits bits, std::uint32_t* to) { *to = bits != 0; }
  static void load(const Order& /*order*/, const std::uint32_t* from, Bits& bits) {
    bits = static_cast<Bits>(*from);
  }
};

/// The two real zeroes must tie, so that the location decides. The last word gives the sign back.
template <typename Bits>
struct Placed {
  struct Element {
    Bits bits;
    std::uint32_t location;
  };
  static constexpr std::uint8_t words = 4;
  static constexpr std::uint32_t least_first = INT32_MAX;

  static void store(const Order& order, const Element& pair, std::uint32_t* to) {
    const bool minus_zero = order.if_negative != 0 && pair.bits == sign_bit<Bits>;
    const std::uint64_t key = key_of(order, minus_zero ? Bits{0} : pair.bits);
    to[0] = hal::high_word(key);
    to[1] = hal::low_word(key);
    to[2] = pair.location ^ least_first;
    to[3] = minus_zero ? 1 : 0;
  }
  static void load(const Order& order, const std::uint32_t* from, Element& pair) {
    pair.bits = from[3] != 0 ? sign_bit<Bits> : bits_of<Bits>(order, hal::joined(from[0], from[1]));
    pair.location = from[2] ^ least_first;
  }
};

template <typename Way>
constexpr Encoding::Form form{
    sizeof(typename Way::Element), Way::words,
    [](const Order& order, const void* elements, std::uint32_t* words, std::uint32_t count) {
      for (std::size_t index = 0; index < count; ++index) {
        Way::store(order, static_cast<const typename Way::Element*>(elements)[index],
                   words + index * Way::words);
      }
    },
    [](const Order& order, const std::uint32_t* words, void* elements, std::uint32_t count) {
      for (std::size_t index = 0; index < count; ++index) {
        Way::load(order, words + index * Way::words,
                  static_cast<typename Way::Element*>(elements)[index]);
      }
    }};

/// For numbers of 1, 2, 4 and 8 bytes.
using Forms = std::array<const Encoding::Form*, 4>;

template <template <typename> class Way, typename Widest = Way<std::uint64_t>>
constexpr Forms each_width{&form<Way<std::uint8_t>>, &form<Way<std::uint16_t>>,
                           &form<Way<std::uint32_t>>, &form<Widest>};

constexpr Forms keys = each_width<Narrow, Wide<0>>;
constexpr Forms addends = each_width<Narrow, Wide<1>>;

enum Winner : std::uint8_t { nobody, greatest, least };

struct Recipe {
  const Forms* forms;
  std::uint8_t alu;
  std::uint8_t plain_widths = 0;  ///< The sum of those widths, in bytes, that need no encoding.
  Winner winner = nobody;
};

/// In the order of `Operator`.
constexpr std::array<Recipe, 12> recipes{{{&keys, hal::tree_op::max, 0, greatest},
                                          {&keys, hal::tree_op::max, 0, least},
                                          {&addends, hal::tree_op::add, 4},
                                          {nullptr, 0},
                                          {&each_width<Truth>, hal::tree_op::bit_and},
                                          {&each_width<Truth>, hal::tree_op::bit_or},
                                          {&each_width<Truth>, hal::tree_op::bit_xor},
                                          {&keys, hal::tree_op::bit_and, 15},
                                          {&keys, hal::tree_op::bit_or, 15},
                                          {&keys, hal::tree_op::bit_xor, 15},
                                          {&each_width<Placed>, hal::tree_op::max, 0, greatest},
                                          {&each_width<Placed>, hal::tree_op::max, 0, least}}};

/// By `Winner`, kind of number and width. Only the maximum cares for order.
constexpr auto orders = [] {
  std::array<std::array<std::array<Order, 4>, 4>, 3> table{};
  for (const Winner winner : {greatest, least}) {
    for (const Number::Kind kind :
         {Number::Kind::natural, Number::Kind::integer, Number::Kind::real}) {
      for (unsigned width = 0; width < 4; ++width) {
        const std::uint64_t sign = std::uint64_t{1} << ((8U << width) - 1);
        table[winner][static_cast<unsigned>(kind)][width] = {
            (kind == Number::Kind::natural ? 0 : sign) ^ (winner == least ? UINT64_MAX : 0),
            kind == Number::Kind::real ? sign - 1 : 0};
      }
    }
  }
  return table;
}();

}  // namespace

[[gnu::always_inline]] inline Encoding::Encoding(Operator op, Number number) {
  const Recipe& recipe = recipes[static_cast<unsigned>(op)];
  const auto width = static_cast<unsigned>(31 - __builtin_clz(number.bytes));
  alu = recipe.alu;
  form = (*recipe.forms)[width];
  order = &orders[recipe.winner][static_cast<unsigned>(number.kind)][width];
  is_plain = (recipe.plain_widths & number.bytes) != 0;
}

EncodedLine::EncodedLine(Operator op, Number number, const Vectors& vectors)
    : encoding_{op, number},
      output_{vectors.output},
      count_{static_cast<std::uint32_t>(vectors.count)} {
  encoding_.form->encode(*encoding_.order, vectors.input, line_.data(), count_);
}

Progress EncodedLine::advance(const Port& port) {
  const Status status = port.status();
  if (sent_) {
    if (status.arrived() == 0) {
      return Progress::none;
    }
    port.receive(line_.data(), 1);
    encoding_.form->decode(*encoding_.order, line_.data(), output_, count_);
    return Progress::done;
  }
  if (status.room() == 0) {
    return Progress::none;
  }
  port.send({encoding_.alu, encoding_.form->operand_words, output_ == nullptr}, line_.data(), 1);
  sent_ = true;
  return output_ == nullptr ? Progress::done : Progress::none;
}

[[gnu::cold]] Encoded::Encoded(Operator op, Number number, const Vectors& vectors)
    : input_{static_cast<const std::byte*>(vectors.input)},
      output_{static_cast<std::byte*>(vectors.output)},
      bytes_{vectors.count * number.bytes},
      encoding_{op, number} {
  combine_.start(encoding_.alu, encoding_.is_plain ? 1 : encoding_.form->operand_words,
                 encoding_.is_plain ? words_for(bytes_) : vectors.count, output_ == nullptr);
}

const void* Encoded::encode(std::size_t first, std::uint32_t count, std::uint32_t* staging) {
  if (!encoding_.is_plain) {
    encoding_.form->encode(*encoding_.order, input_ + first * encoding_.form->element_bytes,
                           staging, count);
    return staging;
  }
  const std::size_t bytes = bytes_of_batch(bytes_, first);
  if (bytes == batch_bytes) {
    return input_ + first * word_bytes;
  }
  hal::copy(staging, input_ + first * word_bytes, bytes);
  return staging;
}

void* Encoded::landing(std::size_t first) {
  const bool fits = encoding_.is_plain && bytes_of_batch(bytes_, first) == batch_bytes;
  return fits ? output_ + first * word_bytes : nullptr;
}

void Encoded::decode(std::size_t first, std::uint32_t count, std::uint32_t* results) {
  if (!encoding_.is_plain) {
    encoding_.form->decode(*encoding_.order, results,
                           output_ + first * encoding_.form->element_bytes, count);
  } else {
    hal::copy(output_ + first * word_bytes, results, bytes_of_batch(bytes_, first));
  }
}

}  // namespace toroid::tree
