// MPI_Pack and its relatives, in the machine's own form and in external32.
#include <bit>
#include <limits>

#include "mpi/base/call.hpp"

namespace toroid::mpi {
namespace {

using msg::Element;

enum class Way : std::uint8_t { out, in };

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

std::size_t external_bytes(const Datatype& type) {
  std::size_t bytes = type.blocks.empty() && type.size != 0 ? external_size(type) : 0;
  for (const Block& block : type.blocks) {
    bytes += type.repeats * block.count * external_bytes(*block.type);
  }
  return bytes;
}

void require_external32(Call& call, const char* datarep) {
  if (call.require_pointer(datarep, "datarep")) {
    call.require(same_text(datarep, "external32"), MPI_ERR_UNSUPPORTED_DATAREP,
                 "datarep is not \"external32\"");
  }
}

/// Returns where `bytes` go in a buffer of `size`, and moves `position` past them.
template <typename Number>
std::byte* advance(Call& call, const void* buffer, Number size, Number* position,
                   std::size_t bytes) {
  if (!call.require_pointer(position, "position") || call.failed()) {
    return nullptr;
  }
  if (*position < 0 || *position > size || bytes > static_cast<std::size_t>(size - *position)) {
    call.fail(MPI_ERR_TRUNCATE, "%s: %zu bytes at position %lld do not fit in a buffer of %lld",
              bytes, static_cast<long long>(*position), static_cast<long long>(size));
  } else if (bytes == 0 || call.require_pointer(buffer, "the packed buffer")) {
    return shifted(buffer, std::exchange(*position, *position + static_cast<Number>(bytes)));
  }
  return nullptr;
}

int move_external(const char* name, Way way, const char* datarep, const void* buffer, int count,
                  MPI_Datatype datatype, const void* packed, MPI_Aint size, MPI_Aint* position) {
  Call call{name};
  require_external32(call, datarep);
  const Data data = call.data(buffer, count, datatype);
  External converter{
      advance(call, packed, size, position, call.count(count) * external_bytes(*data.type)), way};
  if (!call.failed()) {
    data.walk(0, data.bytes, converter);
  }
  return call.result();
}

}  // namespace

extern "C" {

int MPI_Pack(const void* inbuf, int incount, MPI_Datatype datatype, void* outbuf, int outsize,
             int* position, MPI_Comm comm) {
  Call call{"MPI_Pack"};
  static_cast<void>(call.communicator(comm));
  const Data data = call.data(inbuf, incount, datatype);
  std::byte* const to = advance(call, outbuf, outsize, position, data.bytes);
  data.pack(0, to, call.failed() ? 0 : data.bytes);
  return call.result();
}

int MPI_Unpack(const void* inbuf, int insize, int* position, void* outbuf, int outcount,
               MPI_Datatype datatype, MPI_Comm comm) {
  Call call{"MPI_Unpack"};
  static_cast<void>(call.communicator(comm));
  const Data data = call.data(outbuf, outcount, datatype);
  const std::byte* const from = advance(call, inbuf, insize, position, data.bytes);
  data.unpack(0, from, call.failed() ? 0 : data.bytes);
  return call.result();
}

int MPI_Pack_size(int incount, MPI_Datatype datatype, MPI_Comm comm, int* size) {
  Call call{"MPI_Pack_size"};
  static_cast<void>(call.communicator(comm));
  const std::uint64_t bytes =
      std::uint64_t{call.count(incount, "incount")} * call.datatype(datatype).size;
  return call.give(size, "size", bytes <= INT32_MAX ? static_cast<int>(bytes) : MPI_UNDEFINED);
}

int MPI_Pack_external(const char* datarep, const void* inbuf, int incount, MPI_Datatype datatype,
                      void* outbuf, MPI_Aint outsize, MPI_Aint* position) {
  return move_external("MPI_Pack_external", Way::out, datarep, inbuf, incount, datatype, outbuf,
                       outsize, position);
}

int MPI_Unpack_external(const char* datarep, const void* inbuf, MPI_Aint insize, MPI_Aint* position,
                        void* outbuf, int outcount, MPI_Datatype datatype) {
  return move_external("MPI_Unpack_external", Way::in, datarep, outbuf, outcount, datatype, inbuf,
                       insize, position);
}

int MPI_Pack_external_size(const char* datarep, int incount, MPI_Datatype datatype,
                           MPI_Aint* size) {
  Call call{"MPI_Pack_external_size"};
  require_external32(call, datarep);
  return call.give(size, "size",
                   call.count(incount, "incount") * external_bytes(call.datatype(datatype)));
}

}  // extern "C"
}  // namespace toroid::mpi
