// Bytes on their way between partitions. Every member of a team is the same executable, so a plain
// value travels as it lies in memory. What was pushed last is popped first.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace toroid::sim {

using Parcel = std::vector<std::uint8_t>;

template <typename Plain>
requires std::is_trivially_copyable_v<Plain>
void push(Parcel& parcel, const Plain& value) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&value);
  parcel.insert(parcel.end(), bytes, bytes + sizeof value);
}

template <typename Plain>
requires std::is_trivially_copyable_v<Plain> Plain pop(Parcel& parcel) {
  Plain value;
  std::memcpy(&value, parcel.data() + parcel.size() - sizeof value, sizeof value);
  parcel.resize(parcel.size() - sizeof value);
  return value;
}

inline void push_text(Parcel& parcel, std::string_view text) {
  parcel.insert(parcel.end(), text.begin(), text.end());
  push(parcel, text.size());
}

inline std::string pop_text(Parcel& parcel) {
  const auto length = pop<std::ptrdiff_t>(parcel);
  std::string text{parcel.end() - length, parcel.end()};
  parcel.erase(parcel.end() - length, parcel.end());
  return text;
}

}  // namespace toroid::sim
