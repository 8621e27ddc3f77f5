// Builds and reads the packet header that hal/map/packets.hpp describes.
#pragma once

#include <array>
#include <cstdint>

#include "hal/map/packets.hpp"
#include "torus/shape.hpp"

namespace toroid::torus {

/// Word 0 of a header: where a packet goes, and how.
class Route {
 public:
  constexpr Route() = default;

  /// Deterministic, by the shortest way.
  explicit constexpr Route(const Coordinates& to)
      : word_{hal::header::x.pack(to[0]) | hal::header::y.pack(to[1]) |
              hal::header::z.pack(to[2])} {}

  [[nodiscard]] constexpr Route adaptive() const { return with(hal::header::adaptive.pack(1)); }
  [[nodiscard]] constexpr Route depositing() const { return with(hal::header::deposit.pack(1)); }

  [[nodiscard]] constexpr Route hinted(Direction way) const {
    return with(hal::header::hints.pack(1U << index_of(way)));
  }

  [[nodiscard]] constexpr std::uint32_t word() const { return word_; }

 private:
  [[nodiscard]] constexpr Route with(std::uint32_t bits) const {
    Route route = *this;
    route.word_ |= bits;
    return route;
  }

  std::uint32_t word_ = 0;
};

/// A header's four words, in the processor's own byte order.
struct Header {
  std::array<std::uint32_t, hal::header::record.words> words;

  /// `first` and `second` are a put's key and offset, or whatever software likes in a FIFO packet.
  [[nodiscard]] static constexpr Header make(Route route, std::uint32_t kind, std::uint32_t target,
                                             std::uint32_t first, std::uint32_t second) {
    const std::uint32_t delivery = hal::header::kind.pack(kind) | hal::header::target.pack(target);
    return {{route.word(), delivery, first, second}};
  }

  [[nodiscard]] constexpr std::uint32_t operator[](const hal::Field& field) const {
    return field.unpack(words[field.word]);
  }
};

}  // namespace toroid::torus
