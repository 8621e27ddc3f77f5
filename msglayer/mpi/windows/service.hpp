// What a target does for its origins: everything that the DMA engine cannot do alone. Each order
// and each answer is one packet, so they stay in order and need no buffer. Handlers do not overlap,
// which makes accumulates atomic, and interrupts keep them running while the target computes.
#pragma once

#include "mpi/windows/window.hpp"

namespace toroid::mpi {

enum class Verb : std::uint8_t { answer, describe, confirm, lock, unlock, update, swap_if_equal };

/// The info of an order's packet. An update or a swap carries its operands as data.
struct WindowOrder {
  static constexpr std::size_t most_bytes = hal::size::payload_bytes - 32;

  [[nodiscard]] static std::uint32_t kind_of(Verb verb, std::uint32_t detail = 0,
                                             std::uint32_t type = 0) {
    return static_cast<std::uint32_t>(verb) << 16 | detail << 8 | type;
  }
  [[nodiscard]] Verb verb() const { return static_cast<Verb>(kind.get() >> 16); }
  /// A Lock, or an operation's number.
  [[nodiscard]] int detail() const { return as_int(kind.get() >> 8 & 0xff); }
  [[nodiscard]] MPI_Datatype type() const { return MPI_DATATYPE_NULL + as_int(kind.get() & 0xff); }

  hal::WireWord kind;
  hal::WireWord window;
  hal::WirePointer cookie;  ///< For the answer. If it is null, there is none.
  hal::WireLong address;
  hal::WireWord stride;
  hal::WireWord count_and_bytes;  ///< Of runs, 16 bits each.
};
static_assert(sizeof(WindowOrder) + WindowOrder::most_bytes == hal::size::payload_bytes);

/// An order to describe carries the window's context as data, since the origin has no handle yet.
struct WindowDescription {
  hal::WireLong address, bytes, bus_address;
  hal::WireWord window, unit;
};

/// What an answer's cookie points to.
class Awaited : public Pooled {
 public:
  virtual ~Awaited() = default;
  virtual void take(const std::byte* data, std::size_t bytes) = 0;
};

[[nodiscard]] inline std::byte* memory_at(std::uint64_t address) {
  return shifted(nullptr, static_cast<MPI_Aint>(address));
}

void start_serving(Call& call, Window& window);
void stop_serving(Call& call, Window& window);

/// If the outlet is busy, a copy waits in the pool, and counts among `orders_waiting`.
void send_order(msg::Peer& peer, const WindowOrder& order, const void* data, std::size_t bytes);

}  // namespace toroid::mpi
