#include "collectives/reduction.hpp"

#include <array>
#include <functional>
#include <type_traits>

namespace toroid::msg {
namespace {

template <typename Part>
struct Complex {
  Part re, im;

  Complex operator+(Complex other) const { return {re + other.re, im + other.im}; }
  Complex operator*(Complex other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
};

template <typename Better>
struct Extreme {
  template <typename Value>
  Value operator()(Value a, Value b) const {
    return Better{}(b, a) ? b : a;
  }

  template <typename Value, typename Location>
  Located<Value, Location> operator()(Located<Value, Location> a,
                                      Located<Value, Location> b) const {
    return Better{}(b.value, a.value) || (b.value == a.value && b.location < a.location) ? b : a;
  }
};

using Greatest = Extreme<std::greater<>>;
using Least = Extreme<std::less<>>;

struct LogicalXor {
  template <typename Bits>
  bool operator()(Bits a, Bits b) const {
    return (a != 0) != (b != 0);
  }
};

/// Two unsigned shorts would otherwise be multiplied as ints, and overflow.
struct WrappingProduct {
  template <typename Bits>
  auto operator()(Bits a, Bits b) const {
    return 1U * a * b;
  }
};

template <typename Value, typename Apply>
[[gnu::always_inline]] inline void apply_to_each(const void* left, const void* right, void* result,
                                                 std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    static_cast<Value*>(result)[index] = static_cast<Value>(
        Apply{}(static_cast<const Value*>(left)[index], static_cast<const Value*>(right)[index]));
  }
}

template <typename Value, typename Apply>
void combine(const void* left, const void* right, void* result, std::size_t count) {
  apply_to_each<Value, Apply>(left, right, result, count);
}

/// Compiled for size: programs seldom give these long vectors.
template <typename Value, typename Apply>
[[gnu::cold]] void combine_few(const void* left, const void* right, void* result,
                               std::size_t count) {
  apply_to_each<Value, Apply>(left, right, result, count);
}

template <typename Value>
constexpr Combine ordering(Operator op) {
  if (op == Operator::max) {
    return combine<Value, Greatest>;
  }
  return op == Operator::min ? combine<Value, Least> : nullptr;
}

template <typename Value, typename Location = int>
constexpr Combine located(Operator op) {
  if (op == Operator::max_location) {
    return combine_few<Located<Value, Location>, Greatest>;
  }
  return op == Operator::min_location ? combine_few<Located<Value, Location>, Least> : nullptr;
}

template <typename Value, typename Product = std::multiplies<>>
constexpr Combine arithmetic(Operator op) {
  if (op == Operator::sum) {
    return combine<Value, std::plus<>>;
  }
  return op == Operator::product ? combine_few<Value, Product> : nullptr;
}

template <typename Bits>
constexpr Combine logical(Operator op) {
  if (op == Operator::logical_and) {
    return combine_few<Bits, std::logical_and<>>;
  }
  if (op == Operator::logical_or) {
    return combine_few<Bits, std::logical_or<>>;
  }
  return op == Operator::logical_xor ? combine_few<Bits, LogicalXor> : nullptr;
}

template <typename Bits>
constexpr Combine bitwise(Operator op) {
  if (op == Operator::bit_and) {
    return combine<Bits, std::bit_and<>>;
  }
  if (op == Operator::bit_or) {
    return combine<Bits, std::bit_or<>>;
  }
  return op == Operator::bit_xor ? combine<Bits, std::bit_xor<>> : nullptr;
}

constexpr Combine either(Combine first, Combine second) {
  return first != nullptr ? first : second;
}

/// Unsigned arithmetic wraps where signed would overflow, and gives the same bits where it would
/// not.
template <typename Value>
constexpr Combine integer(Operator op) {
  using Bits = std::make_unsigned_t<Value>;
  return either(either(ordering<Value>(op), arithmetic<Bits, WrappingProduct>(op)),
                either(logical<Bits>(op), bitwise<Bits>(op)));
}

/// MPI does not ask for logical operators on these, but programs written for MPICH use them.
template <typename Value>
constexpr Combine real(Operator op) {
  return either(either(ordering<Value>(op), arithmetic<Value>(op)), logical<Value>(op));
}

constexpr Combine find_combiner(Operator op, Element element) {
  switch (element) {
    case Element::opaque:
      return nullptr;
    case Element::byte:
      return bitwise<std::uint8_t>(op);
    case Element::boolean:
      return logical<std::uint8_t>(op);
    case Element::int8:
      return integer<std::int8_t>(op);
    case Element::uint8:
      return integer<std::uint8_t>(op);
    case Element::int16:
      return integer<std::int16_t>(op);
    case Element::uint16:
      return integer<std::uint16_t>(op);
    case Element::int32:
      return integer<std::int32_t>(op);
    case Element::uint32:
      return integer<std::uint32_t>(op);
    case Element::int64:
      return integer<std::int64_t>(op);
    case Element::uint64:
      return integer<std::uint64_t>(op);
    case Element::float32:
      return real<float>(op);
    case Element::float64:
      return real<double>(op);
    case Element::long_double:
      return real<long double>(op);
    case Element::complex32:
      return arithmetic<Complex<float>>(op);
    case Element::complex64:
      return arithmetic<Complex<double>>(op);
    case Element::complex_long_double:
      return arithmetic<Complex<long double>>(op);
    case Element::short_int:
      return located<short>(op);
    case Element::int_int:
      return located<int>(op);
    case Element::long_int:
      return located<long>(op);
    case Element::float_int:
      return located<float>(op);
    case Element::double_int:
      return located<double>(op);
    case Element::long_double_int:
      return located<long double>(op);
    case Element::float_float:
      return located<float, float>(op);
    case Element::double_double:
      return located<double, double>(op);
  }
  return nullptr;
}

constexpr unsigned operators = static_cast<unsigned>(Operator::min_location) + 1;
constexpr unsigned elements = static_cast<unsigned>(Element::double_double) + 1;

constexpr auto combiners = [] {
  std::array<std::array<Combine, operators>, elements> table{};
  for (unsigned element = 0; element < elements; ++element) {
    for (unsigned op = 0; op < operators; ++op) {
      table[element][op] = find_combiner(static_cast<Operator>(op), static_cast<Element>(element));
    }
  }
  return table;
}();

}  // namespace

Combine combiner_for(Operator op, Element element) {
  return combiners[static_cast<unsigned>(element)][static_cast<unsigned>(op)];
}

}  // namespace toroid::msg
