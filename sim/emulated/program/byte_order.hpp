// Moves numbers and plain structures between the host's byte order and the target's.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>

namespace toroid::sim::ppc {
namespace detail {

/// Initialises any one integer member with its own width.
struct Width {
  template <typename Member>
  requires std::is_integral_v<Member> || std::is_enum_v<Member>
  constexpr operator Member() const {  // NOLINT(google-explicit-constructor)
    return static_cast<Member>(sizeof(Member));
  }
};

// The braces of nested members are left out on purpose.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
template <typename Record, typename... Widths>
constexpr Record widths_of(Widths... widths) {
  if constexpr (requires { Record{widths..., Width{}}; }) {
    return widths_of<Record>(widths..., Width{});
  } else {
    static_assert(
        !requires {
          Record{widths..., {}};
        },
        "a member is not made of integers");
    return Record{widths...};
  }
}

#pragma GCC diagnostic pop

}  // namespace detail

/// Reverses the bytes of each integer in `value`, however it is nested, so that a member that is
/// added to a structure cannot be forgotten here.
template <typename Value>
[[nodiscard]] Value swapped(Value value) {
  static_assert(std::endian::native == std::endian::little);
  auto* const bytes = reinterpret_cast<std::byte*>(&value);
  if constexpr (std::is_scalar_v<Value>) {
    std::reverse(bytes, bytes + sizeof value);
  } else {
    static constexpr auto widths = detail::widths_of<Value>();
    const auto* const width_at = reinterpret_cast<const unsigned char*>(&widths);
    for (std::size_t offset = 0; offset < sizeof value; ++offset) {
      std::reverse(bytes + offset, bytes + offset + width_at[offset]);
    }
  }
  return value;
}

/// The bytes of `value`, with zeroes for its padding, which may hold anything.
template <typename Record>
[[nodiscard]] std::array<std::byte, sizeof(Record)> image_of(const Record& value) {
  static constexpr auto widths = detail::widths_of<Record>();
  const auto* const width_at = reinterpret_cast<const unsigned char*>(&widths);
  std::array<std::byte, sizeof(Record)> image{};
  for (std::size_t offset = 0; offset < sizeof value; ++offset) {
    std::copy_n(reinterpret_cast<const std::byte*>(&value) + offset, width_at[offset],
                &image[offset]);
  }
  return image;
}

}  // namespace toroid::sim::ppc
