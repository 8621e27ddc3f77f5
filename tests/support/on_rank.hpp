// For test code that runs on a rank. It is freestanding, so that it can run on every platform.
#pragma once

#include <mpi.h>

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "hal/hal.hpp"
#include "torus/rank_map.hpp"

#define RANK_CHECK(condition) \
  ((condition) ? void()       \
               : toroid::hal::abort_job(1, "%s:%d: %s is false", __FILE__, __LINE__, #condition))

namespace toroid::test {

struct Case {
  std::string_view name;
  void (*run)();
};

/// Runs the cases that the command line names, between MPI_Init and MPI_Finalize.
inline int run_cases(int argc, char** argv, std::initializer_list<Case> cases) {
  RANK_CHECK(argc > 1);
  MPI_Init(&argc, &argv);
  for (int index = 1; index < argc; ++index) {
    const Case* chosen = cases.begin();
    while (chosen != cases.end() && chosen->name != argv[index]) {
      ++chosen;
    }
    RANK_CHECK(chosen != cases.end());
    chosen->run();
  }
  return MPI_Finalize();
}

inline int number_in(std::string_view word) {
  int number = 0;
  RANK_CHECK(std::from_chars(word.data(), word.data() + word.size(), number).ec == std::errc{});
  return number;
}

inline int own_rank() { return static_cast<int>(hal::personality().rank); }
inline int all_ranks() { return static_cast<int>(hal::personality().ranks); }

inline torus::Place own_place() {
  const hal::Personality& self = hal::personality();
  return torus::RankMap{self}.place_of(torus::Rank{self.rank});
}

inline void barrier() { MPI_Barrier(MPI_COMM_WORLD); }

/// Zeroed, and never freed.
template <typename Value>
std::span<Value> make_array(std::size_t count) {
  return {static_cast<Value*>(hal::allocate(count * sizeof(std::array<Value, 1>))), count};
}

inline std::span<std::uint8_t> make_bytes(std::size_t count) {
  return make_array<std::uint8_t>(count);
}

/// The same on every rank for a seed, so that a receiver can work out what was sent.
class Sequence {
 public:
  explicit Sequence(int seed) : state_{static_cast<std::uint32_t>(seed) * 2654435761U + 1} {}

  std::uint32_t below(std::uint32_t limit) {
    state_ = state_ * 1664525 + 1013904223;
    return (state_ >> 8) % limit;
  }

 private:
  std::uint32_t state_;
};

/// Never 0, so that a byte that was not written shows.
inline void fill(std::span<std::uint8_t> bytes, int seed) {
  Sequence sequence{seed};
  for (std::uint8_t& byte : bytes) {
    byte = static_cast<std::uint8_t>(1 + sequence.below(255));
  }
}

std::span<std::uint8_t> filled(std::integral auto count, int seed) {
  const auto bytes = make_bytes(static_cast<std::size_t>(count));
  fill(bytes, seed);
  return bytes;
}

inline bool holds(std::span<const std::uint8_t> bytes, int seed) {
  Sequence sequence{seed};
  bool same = true;
  for (const std::uint8_t byte : bytes) {
    same &= byte == 1 + sequence.below(255);
  }
  return same;
}

inline bool is_blank(std::span<const std::uint8_t> bytes) {
  std::uint8_t all = 0;
  for (const std::uint8_t byte : bytes) {
    all |= byte;
  }
  return all == 0;
}

/// For a test that drives the hardware itself.
template <typename Condition>
void await(Condition condition) {
  while (!condition()) {
    hal::wait_for_event({"a driver test"});
  }
}

/// Computes, and so serves no FIFO, until the clock reaches `cycle`.
inline void compute_until(std::uint64_t cycle) {
  while (hal::cycles() < cycle) {
  }
}

inline void compute_for_ticks(std::uint64_t ticks) {
  compute_until(hal::cycles() + ticks * hal::cycles_per_tick);
}

}  // namespace toroid::test
