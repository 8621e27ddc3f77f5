// Strided memory, and its copies to and from packed bytes.
#pragma once

#include <cstddef>

namespace toroid::msg {

/// `count` runs of `bytes`, `stride` apart.
struct Runs {
  std::byte* start;
  std::size_t bytes;
  std::size_t count;
  std::ptrdiff_t stride;

  /// Each returns the end of the packed bytes.
  std::byte* gather(std::byte* to) const;
  const std::byte* scatter(const std::byte* from) const;
};

}  // namespace toroid::msg
