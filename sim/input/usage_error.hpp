#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace toroid::sim {

/// Bad input from the user. It is printed as one line, and the command exits with status 2.
class UsageError : public std::runtime_error {
 public:
  template <typename... Arguments>
  explicit UsageError(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error{fmt::format(format, std::forward<Arguments>(arguments)...)} {}
};

}  // namespace toroid::sim
