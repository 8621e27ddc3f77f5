// The built-in reduction operations, on each kind of element.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collective_net/operator.hpp"

namespace toroid::msg {

using tree::Operator;

enum class Element : std::uint8_t {
  opaque,
  byte,
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64,
  long_double,
  complex32,
  complex64,
  complex_long_double,
  short_int,
  int_int,
  long_int,
  float_int,
  double_int,
  long_double_int,
  float_float,
  double_double
};

template <typename Value, typename Location = int>
struct Located {
  Value value;
  Location location;
};

/// result[i] = left[i] op right[i]. `result` may be either of the others.
using Combine = void (*)(const void* left, const void* right, void* result, std::size_t count);

/// Null if the operator does not apply to such elements.
[[nodiscard]] Combine combiner_for(Operator op, Element element);

/// An operation of the program's own. It may be given any run of whole elements.
struct UserOperation {
  void (*combine)(const UserOperation& self, const void* left, const void* right, void* result,
                  std::size_t count);
  bool commutes;
};

/// One rank's part in a reduction.
struct Reduction {
  Combine combine;
  std::size_t count;
  std::size_t bytes;
  const void* input;
  void* output;  ///< May be the same as `input`.
  Operator op{};
  Element element{};
  const UserOperation* user = nullptr;  ///< If set, it stands in for `combine`, `op` and `element`.

  [[nodiscard]] bool commutes() const { return user == nullptr || user->commutes; }

  void apply(const void* left, const void* right, void* result, std::size_t elements) const {
    if (user != nullptr) {
      user->combine(*user, left, right, result, elements);
    } else {
      combine(left, right, result, elements);
    }
  }
};

}  // namespace toroid::msg
