// The predefined datatypes.
#pragma once

#include <mpi.h>

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "collectives/reduction.hpp"

namespace toroid::mpi {

using msg::Element;

struct Datatype {
  std::uint8_t extent;  ///< From one element to the next, and what is sent for each.
  std::uint8_t size;    ///< Less any padding.
  Element element;
};

template <typename Value>
constexpr Datatype plain(Element element) {
  return {sizeof(Value), sizeof(Value), element};
}

template <typename Value>
constexpr Datatype integer() {
  constexpr std::array with_sign{Element::int8, Element::int16, Element::int32, Element::int64};
  constexpr std::array without{Element::uint8, Element::uint16, Element::uint32, Element::uint64};
  return plain<Value>(
      (std::is_signed_v<Value> ? with_sign : without)[std::countr_zero(sizeof(Value))]);
}

template <typename Value>
constexpr Datatype pair(Element element) {
  return {sizeof(msg::Located<Value>), sizeof(Value) + sizeof(int), element};
}

[[nodiscard]] constexpr unsigned datatype_index(MPI_Datatype handle) {
  return static_cast<unsigned>(handle) - MPI_CHAR;
}

inline constexpr auto datatypes = [] {
  std::array<Datatype, datatype_index(MPI_LONG_DOUBLE_INT) + 1> table{};
  const auto at = [&](MPI_Datatype handle) -> Datatype& { return table[datatype_index(handle)]; };
  at(MPI_CHAR) = integer<char>();
  at(MPI_SIGNED_CHAR) = integer<signed char>();
  at(MPI_UNSIGNED_CHAR) = integer<unsigned char>();
  at(MPI_BYTE) = plain<std::byte>(Element::byte);
  at(MPI_WCHAR) = plain<wchar_t>(Element::opaque);
  at(MPI_SHORT) = integer<short>();
  at(MPI_UNSIGNED_SHORT) = integer<unsigned short>();
  at(MPI_INT) = integer<int>();
  at(MPI_UNSIGNED) = integer<unsigned>();
  at(MPI_LONG) = integer<long>();
  at(MPI_UNSIGNED_LONG) = integer<unsigned long>();
  at(MPI_LONG_LONG) = integer<long long>();
  at(MPI_UNSIGNED_LONG_LONG) = integer<unsigned long long>();
  at(MPI_FLOAT) = plain<float>(Element::float32);
  at(MPI_DOUBLE) = plain<double>(Element::float64);
  at(MPI_LONG_DOUBLE) = plain<long double>(Element::long_double);
  at(MPI_C_BOOL) = plain<bool>(Element::boolean);
  at(MPI_INT8_T) = integer<std::int8_t>();
  at(MPI_INT16_T) = integer<std::int16_t>();
  at(MPI_INT32_T) = integer<std::int32_t>();
  at(MPI_INT64_T) = integer<std::int64_t>();
  at(MPI_UINT8_T) = integer<std::uint8_t>();
  at(MPI_UINT16_T) = integer<std::uint16_t>();
  at(MPI_UINT32_T) = integer<std::uint32_t>();
  at(MPI_UINT64_T) = integer<std::uint64_t>();
  at(MPI_AINT) = integer<MPI_Aint>();
  at(MPI_C_FLOAT_COMPLEX) = plain<std::array<float, 2>>(Element::complex32);
  at(MPI_C_DOUBLE_COMPLEX) = plain<std::array<double, 2>>(Element::complex64);
  at(MPI_SHORT_INT) = pair<short>(Element::short_int);
  at(MPI_2INT) = pair<int>(Element::int_int);
  at(MPI_LONG_INT) = pair<long>(Element::long_int);
  at(MPI_FLOAT_INT) = pair<float>(Element::float_int);
  at(MPI_DOUBLE_INT) = pair<double>(Element::double_int);
  at(MPI_LONG_DOUBLE_INT) = pair<long double>(Element::long_double_int);
  return table;
}();

}  // namespace toroid::mpi
