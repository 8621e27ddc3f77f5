// Random numbers that are the same with every compiler and library, so that digests are too.
#pragma once

#include <cstdint>

namespace toroid::sim {

/// Spreads each bit of `value` over the whole result (the SplitMix64 finaliser).
[[nodiscard]] constexpr std::uint64_t mix(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

/// One of many independent streams from a seed. Each node has its own, whatever thread runs it.
class Random {
 public:
  constexpr Random(std::uint64_t seed, std::uint64_t stream)
      : state_{mix(mix(seed + 1) + stream)} {}

  constexpr std::uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15); }

  constexpr std::uint32_t below(std::uint32_t limit) {
    return static_cast<std::uint32_t>((next() >> 32) * limit >> 32);
  }

  /// In [0, 1).
  constexpr double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

}  // namespace toroid::sim
