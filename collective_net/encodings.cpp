#include "collective_net/encodings.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "hal/bytes.hpp"

namespace toroid::tree {
namespace {

using Order = Encoded::Order;

constexpr std::uint32_t word_bytes = sizeof(std::uint32_t);
constexpr std::uint32_t batch_bytes = sizeof(Codec::Batch);
constexpr Codec::Batch zeroes{};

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
constexpr Encoded::Form form{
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
using Forms = std::array<const Encoded::Form*, 4>;

template <template <typename> class Way, typename Widest = Way<std::uint64_t>>
constexpr Forms each_width{&form<Way<std::uint8_t>>, &form<Way<std::uint16_t>>,
                           &form<Way<std::uint32_t>>, &form<Widest>};

constexpr Forms keys = each_width<Narrow, Wide<0>>;
constexpr Forms addends{keys[0], keys[1], nullptr, &form<Wide<1>>};
constexpr Forms plain{};

struct Recipe {
  std::uint32_t alu;
  const Forms* forms;
  bool least_wins = false;
};

/// In the order of `Reduce`.
constexpr std::array<Recipe, 11> recipes{{{hal::tree_op::max, &keys},
                                          {hal::tree_op::max, &keys, true},
                                          {hal::tree_op::add, &addends},
                                          {hal::tree_op::bit_and, &each_width<Truth>},
                                          {hal::tree_op::bit_or, &each_width<Truth>},
                                          {hal::tree_op::bit_xor, &each_width<Truth>},
                                          {hal::tree_op::bit_and, &plain},
                                          {hal::tree_op::bit_or, &plain},
                                          {hal::tree_op::bit_xor, &plain},
                                          {hal::tree_op::max, &each_width<Placed>},
                                          {hal::tree_op::max, &each_width<Placed>, true}}};

Order order_of(Number number, bool least_wins) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * number.bytes - 1);
  return {(number.kind == Number::Kind::natural ? 0 : sign) ^ (least_wins ? UINT64_MAX : 0),
          number.kind == Number::Kind::real ? sign - 1 : 0};
}

std::size_t words_for(std::size_t bytes) { return (bytes + word_bytes - 1) / word_bytes; }

/// The bytes of a vector that a batch of its words covers. Only the last batch may be short.
std::size_t bytes_of_batch(std::size_t all_bytes, std::size_t first_word) {
  return std::min<std::size_t>(batch_bytes, all_bytes - first_word * word_bytes);
}

}  // namespace

Encoded::Encoded(Reduce op, Number number, const Vectors& vectors)
    : input_{static_cast<const std::byte*>(vectors.input)},
      output_{static_cast<std::byte*>(vectors.output)},
      bytes_{vectors.count * number.bytes} {
  const Recipe& recipe = recipes[static_cast<unsigned>(op)];
  form_ = (*recipe.forms)[static_cast<unsigned>(std::countr_zero(number.bytes))];
  if (recipe.alu == hal::tree_op::max) {
    order_ = order_of(number, recipe.least_wins);
  }
  combine_.start(recipe.alu, form_ != nullptr ? form_->operand_words : 1,
                 form_ != nullptr ? vectors.count : words_for(bytes_), output_ == nullptr);
}

const void* Encoded::encode(std::size_t first, std::uint32_t count, std::uint32_t* staging) {
  if (form_ != nullptr) {
    form_->encode(order_, input_ + first * form_->element_bytes, staging, count);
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
  const bool fits = form_ == nullptr && bytes_of_batch(bytes_, first) == batch_bytes;
  return fits ? output_ + first * word_bytes : nullptr;
}

void Encoded::decode(std::size_t first, std::uint32_t count, std::uint32_t* results) {
  if (form_ != nullptr) {
    form_->decode(order_, results, output_ + first * form_->element_bytes, count);
  } else {
    hal::copy(output_ + first * word_bytes, results, bytes_of_batch(bytes_, first));
  }
}

Gather::Gather(void* all, std::size_t all_bytes, std::size_t own_offset, std::size_t own_bytes)
    : all_{static_cast<std::byte*>(all)},
      all_bytes_{all_bytes},
      own_start_{own_offset},
      own_end_{own_offset + own_bytes} {
  combine_.start(hal::tree_op::bit_or, 1, words_for(all_bytes), false);
}

const void* Gather::encode(std::size_t first, std::uint32_t /*count*/, std::uint32_t* staging) {
  const std::size_t start = first * word_bytes;
  const std::size_t from = std::max(start, own_start_);
  const std::size_t to = std::min(start + batch_bytes, own_end_);
  if (from >= to) {
    return zeroes.data();
  }
  hal::copy(staging, zeroes.data(), batch_bytes);
  hal::copy(reinterpret_cast<std::byte*>(staging) + (from - start), all_ + from, to - from);
  return staging;
}

void* Gather::landing(std::size_t first) {
  return bytes_of_batch(all_bytes_, first) == batch_bytes ? all_ + first * word_bytes : nullptr;
}

void Gather::decode(std::size_t first, std::uint32_t /*count*/, std::uint32_t* results) {
  hal::copy(all_ + first * word_bytes, results, bytes_of_batch(all_bytes_, first));
}

}  // namespace toroid::tree
