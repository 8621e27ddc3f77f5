#include "mpi/types/external32.hpp"

#include <bit>
#include <limits>

namespace toroid::mpi {
namespace {

using msg::Element;

// external32 has IEEE quadruple precision, which neither x86 nor PowerPC calls long double. The
// conversion uses only arithmetic, so it is right for both.
constexpr int quad_bias = 16383;
constexpr int quad_infinite = 0x7fff;
constexpr std::size_t quad_bytes = 16;

void write_quad(long double value, std::byte* to) {
  const int sign = __builtin_signbit(value) != 0 ? 0x8000 : 0;
  int exponent = value == 0 ? 0 : quad_bias;
  value = sign != 0 ? -value : value;
  if (__builtin_isfinite(value) == 0) {
    exponent = quad_infinite;
    value = __builtin_isnan(value) != 0 ? 1.5L : 1;
  }
  for (; value >= 2; value /= 2) {
    ++exponent;
  }
  for (; value < 1 && exponent > 1; value *= 2) {
    --exponent;
  }
  exponent = value < 1 ? 0 : exponent;
  to[0] = static_cast<std::byte>((sign | exponent) >> 8);
  to[1] = static_cast<std::byte>(exponent);
  value -= exponent != 0 ? 1 : 0;
  for (std::size_t index = 2; index < quad_bytes; ++index) {
    const auto digit = static_cast<int>(value *= 256);
    to[index] = static_cast<std::byte>(digit);
    value -= digit;
  }
}

long double read_quad(const std::byte* from) {
  const int top = std::to_integer<int>(from[0]) << 8 | std::to_integer<int>(from[1]);
  const int exponent = top & quad_infinite;
  long double value = 0;
  for (std::size_t index = quad_bytes - 1; index >= 2; --index) {
    value = (value + std::to_integer<int>(from[index])) / 256;
  }
  if (exponent == quad_infinite) {
    value = value == 0 ? std::numeric_limits<long double>::infinity()
                       : std::numeric_limits<long double>::quiet_NaN();
  } else {
    value += exponent != 0 ? 1 : 0;
    for (int power = std::max(exponent, 1); power != quad_bias && value != 0;
         power += power < quad_bias ? 1 : -1) {
      value = power < quad_bias ? value / 2 : value * 2;
    }
  }
  return top != exponent ? -value : value;
}

/// Copies a number between widths and byte orders.
void copy_number(std::span<std::byte> to, std::endian to_order, std::span<const std::byte> from,
                 std::endian from_order, bool has_sign) {
  std::byte extension{};
  for (std::size_t digit = 0; digit < to.size(); ++digit) {
    std::byte value = extension;
    if (digit < from.size()) {
      value = from[from_order == std::endian::little ? digit : from.size() - 1 - digit];
      extension = has_sign && value >= std::byte{0x80} ? std::byte{0xff} : std::byte{};
    }
    to[to_order == std::endian::little ? digit : to.size() - 1 - digit] = value;
  }
}

class External final : public Visitor {
 public:
  External(std::byte* packed, Way way) : Visitor{Detail::primitives}, packed_{packed}, way_{way} {}

  void visit(const Runs& runs, const Datatype& type) override {
    const bool is_complex = type.element == Element::complex32 ||
                            type.element == Element::complex64 ||
                            type.element == Element::complex_long_double;
    const std::size_t parts = is_complex ? 2 : 1;
    for (std::size_t run = 0; run < runs.count; ++run) {
      std::byte* const start = shifted(runs.start, static_cast<MPI_Aint>(run) * runs.stride);
      for (std::size_t offset = 0; offset < runs.bytes; offset += type.size / parts) {
        convert({start + offset, type.size / parts}, {packed_, external_size(type) / parts}, type);
        packed_ += external_size(type) / parts;
      }
    }
  }

 private:
  void convert(std::span<std::byte> own, std::span<std::byte> external,
               const Datatype& type) const {
    const bool has_sign = (type.element == Element::int32 || type.element == Element::int64) &&
                          type.handle != MPI_WCHAR;
    long double wide = 0;
    if (external.size() == quad_bytes && way_ == Way::out) {
      hal::copy(&wide, own.data(), sizeof wide);
      write_quad(wide, external.data());
    } else if (external.size() == quad_bytes) {
      wide = read_quad(external.data());
      hal::copy(own.data(), &wide, sizeof wide);
    } else if (way_ == Way::out) {
      copy_number(external, std::endian::big, own, std::endian::native, has_sign);
    } else {
      copy_number(own, std::endian::native, external, std::endian::big, has_sign);
    }
  }

  std::byte* packed_;
  Way way_;
};

}  // namespace

std::size_t external_bytes(const Datatype& type) {
  std::size_t bytes = type.blocks.empty() && type.size != 0 ? external_size(type) : 0;
  for (const Block& block : type.blocks) {
    bytes += type.repeats * block.count * external_bytes(*block.type);
  }
  return bytes;
}

void convert_external(const Data& data, std::byte* packed, Way way) {
  External converter{packed, way};
  data.walk(0, data.bytes, converter);
}

}  // namespace toroid::mpi
