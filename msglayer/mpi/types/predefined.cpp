// The predefined datatypes.
#include <bit>
#include <type_traits>

#include "mpi/base/library.hpp"
#include "mpi/types/datatype.hpp"

namespace toroid::mpi {
namespace {

using msg::Element;

struct Primitive {
  MPI_Datatype handle;
  const char* name;
  Element element;
  std::uint8_t size, alignment, external_size;
};

/// A value and its location, laid out as a C struct.
struct Pair {
  MPI_Datatype handle;
  const char* name;
  Element element;
  MPI_Datatype value, location;
};

template <typename Value>
constexpr Primitive plain(MPI_Datatype handle, const char* name, Element element,
                          std::uint8_t external_size) {
  return {handle, name, element, sizeof(Value), alignof(Value), external_size};
}

template <typename Value>
constexpr Primitive integer(MPI_Datatype handle, const char* name, std::uint8_t external_size) {
  constexpr std::array with_sign{Element::int8, Element::int16, Element::int32, Element::int64};
  constexpr std::array without{Element::uint8, Element::uint16, Element::uint32, Element::uint64};
  return plain<Value>(
      handle, name,
      (std::is_signed_v<Value> ? with_sign : without)[std::countr_zero(sizeof(Value))],
      external_size);
}

constexpr std::array<Primitive, MPI_SHORT_INT - MPI_CHAR> primitives{{
    integer<char>(MPI_CHAR, "MPI_CHAR", 1),
    integer<signed char>(MPI_SIGNED_CHAR, "MPI_SIGNED_CHAR", 1),
    integer<unsigned char>(MPI_UNSIGNED_CHAR, "MPI_UNSIGNED_CHAR", 1),
    plain<std::byte>(MPI_BYTE, "MPI_BYTE", Element::byte, 1),
    integer<wchar_t>(MPI_WCHAR, "MPI_WCHAR", 2),
    integer<short>(MPI_SHORT, "MPI_SHORT", 2),
    integer<unsigned short>(MPI_UNSIGNED_SHORT, "MPI_UNSIGNED_SHORT", 2),
    integer<int>(MPI_INT, "MPI_INT", 4),
    integer<unsigned>(MPI_UNSIGNED, "MPI_UNSIGNED", 4),
    integer<long>(MPI_LONG, "MPI_LONG", 4),
    integer<unsigned long>(MPI_UNSIGNED_LONG, "MPI_UNSIGNED_LONG", 4),
    integer<long long>(MPI_LONG_LONG, "MPI_LONG_LONG", 8),
    integer<unsigned long long>(MPI_UNSIGNED_LONG_LONG, "MPI_UNSIGNED_LONG_LONG", 8),
    plain<float>(MPI_FLOAT, "MPI_FLOAT", Element::float32, 4),
    plain<double>(MPI_DOUBLE, "MPI_DOUBLE", Element::float64, 8),
    plain<long double>(MPI_LONG_DOUBLE, "MPI_LONG_DOUBLE", Element::long_double, 16),
    plain<bool>(MPI_C_BOOL, "MPI_C_BOOL", Element::boolean, 1),
    integer<std::int8_t>(MPI_INT8_T, "MPI_INT8_T", 1),
    integer<std::int16_t>(MPI_INT16_T, "MPI_INT16_T", 2),
    integer<std::int32_t>(MPI_INT32_T, "MPI_INT32_T", 4),
    integer<std::int64_t>(MPI_INT64_T, "MPI_INT64_T", 8),
    integer<std::uint8_t>(MPI_UINT8_T, "MPI_UINT8_T", 1),
    integer<std::uint16_t>(MPI_UINT16_T, "MPI_UINT16_T", 2),
    integer<std::uint32_t>(MPI_UINT32_T, "MPI_UINT32_T", 4),
    integer<std::uint64_t>(MPI_UINT64_T, "MPI_UINT64_T", 8),
    integer<MPI_Aint>(MPI_AINT, "MPI_AINT", 8),
    integer<MPI_Offset>(MPI_OFFSET, "MPI_OFFSET", 8),
    integer<MPI_Count>(MPI_COUNT, "MPI_COUNT", 8),
    plain<std::array<float, 2>>(MPI_C_FLOAT_COMPLEX, "MPI_C_FLOAT_COMPLEX", Element::complex32, 8),
    plain<std::array<double, 2>>(MPI_C_DOUBLE_COMPLEX, "MPI_C_DOUBLE_COMPLEX", Element::complex64,
                                 16),
    plain<std::array<long double, 2>>(MPI_C_LONG_DOUBLE_COMPLEX, "MPI_C_LONG_DOUBLE_COMPLEX",
                                      Element::complex_long_double, 32),
    plain<std::byte>(MPI_PACKED, "MPI_PACKED", Element::opaque, 1),
    {MPI_LB, "MPI_LB", Element::opaque, 0, 1, 0},
    {MPI_UB, "MPI_UB", Element::opaque, 0, 1, 0},
    plain<bool>(MPI_CXX_BOOL, "MPI_CXX_BOOL", Element::boolean, 1),
    plain<std::array<float, 2>>(MPI_CXX_FLOAT_COMPLEX, "MPI_CXX_FLOAT_COMPLEX", Element::complex32,
                                8),
    plain<std::array<double, 2>>(MPI_CXX_DOUBLE_COMPLEX, "MPI_CXX_DOUBLE_COMPLEX",
                                 Element::complex64, 16),
    plain<std::array<long double, 2>>(MPI_CXX_LONG_DOUBLE_COMPLEX, "MPI_CXX_LONG_DOUBLE_COMPLEX",
                                      Element::complex_long_double, 32),
    integer<char>(MPI_CHARACTER, "MPI_CHARACTER", 1),
    integer<MPI_Fint>(MPI_LOGICAL, "MPI_LOGICAL", 4),
    integer<MPI_Fint>(MPI_INTEGER, "MPI_INTEGER", 4),
    plain<float>(MPI_REAL, "MPI_REAL", Element::float32, 4),
    plain<double>(MPI_DOUBLE_PRECISION, "MPI_DOUBLE_PRECISION", Element::float64, 8),
    plain<std::array<float, 2>>(MPI_COMPLEX, "MPI_COMPLEX", Element::complex32, 8),
    plain<std::array<double, 2>>(MPI_DOUBLE_COMPLEX, "MPI_DOUBLE_COMPLEX", Element::complex64, 16),
    integer<std::int8_t>(MPI_INTEGER1, "MPI_INTEGER1", 1),
    integer<std::int16_t>(MPI_INTEGER2, "MPI_INTEGER2", 2),
    integer<std::int32_t>(MPI_INTEGER4, "MPI_INTEGER4", 4),
    integer<std::int64_t>(MPI_INTEGER8, "MPI_INTEGER8", 8),
    plain<float>(MPI_REAL4, "MPI_REAL4", Element::float32, 4),
    plain<double>(MPI_REAL8, "MPI_REAL8", Element::float64, 8),
    plain<long double>(MPI_REAL16, "MPI_REAL16", Element::long_double, 16),
    plain<std::array<float, 2>>(MPI_COMPLEX8, "MPI_COMPLEX8", Element::complex32, 8),
    plain<std::array<double, 2>>(MPI_COMPLEX16, "MPI_COMPLEX16", Element::complex64, 16),
    plain<std::array<long double, 2>>(MPI_COMPLEX32, "MPI_COMPLEX32", Element::complex_long_double,
                                      32),
}};

constexpr std::array<Pair, last_predefined_type - MPI_SHORT_INT + 1> pairs{{
    {MPI_SHORT_INT, "MPI_SHORT_INT", Element::short_int, MPI_SHORT, MPI_INT},
    {MPI_2INT, "MPI_2INT", Element::int_int, MPI_INT, MPI_INT},
    {MPI_LONG_INT, "MPI_LONG_INT", Element::long_int, MPI_LONG, MPI_INT},
    {MPI_FLOAT_INT, "MPI_FLOAT_INT", Element::float_int, MPI_FLOAT, MPI_INT},
    {MPI_DOUBLE_INT, "MPI_DOUBLE_INT", Element::double_int, MPI_DOUBLE, MPI_INT},
    {MPI_LONG_DOUBLE_INT, "MPI_LONG_DOUBLE_INT", Element::long_double_int, MPI_LONG_DOUBLE,
     MPI_INT},
    {MPI_2INTEGER, "MPI_2INTEGER", Element::int_int, MPI_INTEGER, MPI_INTEGER},
    {MPI_2REAL, "MPI_2REAL", Element::float_float, MPI_REAL, MPI_REAL},
    {MPI_2DOUBLE_PRECISION, "MPI_2DOUBLE_PRECISION", Element::double_double, MPI_DOUBLE_PRECISION,
     MPI_DOUBLE_PRECISION},
}};

constexpr bool is_in_order(const auto& table, MPI_Datatype next) {
  return std::ranges::all_of(table, [&](const auto& row) { return row.handle == next++; });
}
static_assert(is_in_order(primitives, MPI_CHAR) && is_in_order(pairs, MPI_SHORT_INT));

Datatype& build(const Primitive& primitive) {
  auto& type = *new Datatype;
  type.size = primitive.size;
  type.ub = type.true_ub = primitive.size;
  type.alignment = primitive.alignment;
  type.primitives = primitive.size != 0 ? 1 : 0;
  type.marked_lb = primitive.handle == MPI_LB;
  type.marked_ub = primitive.handle == MPI_UB;
  return type;
}

Datatype& build(const Pair& pair) {
  Datatype& value = predefined_type(pair.value);
  Datatype& location = predefined_type(pair.location);
  const std::array<Block, 2> blocks{
      {{0, 1, &value}, {std::max(value.ub, location.ub), 1, &location}}};
  return *new Datatype{Array<Block>{blocks}, 1, 0, true};
}

Datatype& predefine(const auto& row) {
  Datatype& type = build(row);
  type.name = copy_text(row.name, MPI_MAX_OBJECT_NAME);
  type.element = row.element;
  type.basic = &type;
  type.commit();
  Library::get().datatypes.predefine(type, row.handle);
  return type;
}

}  // namespace

Datatype& predefined_type(MPI_Datatype handle) {
  if (Object* const built = Library::get().datatypes.find(handle)) {
    return static_cast<Datatype&>(*built);
  }
  const auto index = static_cast<std::size_t>(handle - MPI_CHAR);
  return index < primitives.size() ? predefine(primitives[index])
                                   : predefine(pairs[index - primitives.size()]);
}

std::size_t external_size(const Datatype& primitive) {
  return primitives[static_cast<std::size_t>(primitive.handle - MPI_CHAR)].external_size;
}

}  // namespace toroid::mpi
