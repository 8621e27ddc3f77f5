// The message layer's use of the two header words that a FIFO packet leaves to software.
// The model's observers read them too.
#pragma once

#include <cstdint>

#include "hal/map/schema.hpp"

namespace toroid::torus::wire {

enum class Type : std::uint8_t { short_message, eager_start, eager_data, offer, offer_taken };

inline constexpr hal::Field type{"type", 2, 28, 4, "A `Type`"};
inline constexpr hal::Field way{"way", 2, 24, 4, "Which of the sender's outlets it left by"};
inline constexpr hal::Field source{"source", 2, 0, 24, "The sender's rank"};
inline constexpr hal::Field origin{"origin", 2, 0, 28, "`way` and `source`"};
inline constexpr hal::Field stream{"stream", 2, 0, 32, "`type` and `origin`"};

// The first packet of a message. Its payload starts with the info.
inline constexpr hal::Field dispatch{"dispatch", 3, 0, 16, "Which handler receives it"};
inline constexpr hal::Field info_bytes{"info_bytes", 3, 16, 16, "A multiple of 4"};

// `eager_data`. The DMA engine fills this in as it cuts the payload up.
inline constexpr hal::Field offset{"offset", 3, 0, 32, "Where this packet's payload belongs"};

// `offer_taken`, which a node's own DMA engine sends it.
inline constexpr hal::Field cookie_high{"cookie_high", 2, 0, 24, "See below"};
inline constexpr hal::Field cookie_low{"cookie_low", 3, 0, 32, "The cookie of the offer"};

[[nodiscard]] constexpr std::uint32_t typed(Type kind, std::uint32_t rest) {
  return type.pack(static_cast<std::uint32_t>(kind)) | rest;
}

}  // namespace toroid::torus::wire
