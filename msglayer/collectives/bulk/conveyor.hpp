// The DMA resources with which long collectives put data straight into each other's memory. A
// deposit packet names one counter for a whole line of nodes, so every rank uses the same counters,
// and one collective has them at a time.
#pragma once

#include <array>

#include "collectives/executor.hpp"
#include "core/resources/layout.hpp"

namespace toroid::msg {

/// Where a put goes.
struct Link {
  torus::Route route;
  std::uint8_t way;
  std::uint8_t core;
};

class Conveyor {
 public:
  /// `bell` is open on nothing and stays at 0, so an empty put to it wakes a core.
  enum class Window : std::uint8_t { data, scratch, bell };

  /// Null if another collective has it.
  [[nodiscard]] static Conveyor* take(Team& team);
  void give_back();

  /// It raises an event when `expected` bytes have been put there.
  void open(Window window, void* memory, std::size_t bytes,
            std::uint32_t expected = UINT32_MAX) const;
  [[nodiscard]] bool has_all_expected(Window window) const;

  /// The DMA engine can reach it until `give_back`. At most two buffers.
  void expose(const void* memory, std::size_t bytes);

  [[nodiscard]] bool has_room(unsigned way, std::uint32_t puts);
  void put(const Link& link, Window window, std::size_t offset, const void* from,
           std::size_t bytes);

  /// Two puts, which follow all earlier ones on a route that is not adaptive: one sets a word at
  /// the start of the scratch window, and one wakes the core.
  void notify(const Link& link, unsigned word, std::uint32_t value);
  void ring_doorbell(unsigned way) const { fifos_[way].ring_doorbell(); }

  /// Whether the payload of every put has been read.
  [[nodiscard]] bool is_drained();

 private:
  static constexpr std::uint32_t slots = 32;

  struct Exposed {
    const void* memory;
    std::size_t bytes;
  };

  explicit Conveyor(const Job& job);

  const Job& job_;
  bool taken_ = false;
  unsigned exposed_count_ = 0;
  std::array<Exposed, 2> exposed_{};
  std::array<dma::InjectionFifo, layout::ways> fifos_;
  std::array<std::array<std::uint32_t, slots>, layout::ways> notices_{};
};

}  // namespace toroid::msg
