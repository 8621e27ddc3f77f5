// A request to the DMA engine, as it lies in an injection FIFO or travels in a remote get.
#pragma once

#include <array>
#include <cstdint>

#include "hal/bytes.hpp"
#include "hal/hal.hpp"
#include "torus/header.hpp"

namespace toroid::dma {

// FIFOs and counters are numbered across all the groups of a node.
enum class InjectionFifoId : std::uint8_t {};
enum class ReceptionFifoId : std::uint8_t {};
enum class CounterId : std::uint32_t {};

[[nodiscard]] constexpr InjectionFifoId injection_fifo(unsigned group, unsigned index) {
  return static_cast<InjectionFifoId>(group * hal::size::injection_fifos + index);
}

[[nodiscard]] constexpr ReceptionFifoId reception_fifo(unsigned group, unsigned index) {
  return static_cast<ReceptionFifoId>(group * hal::size::reception_fifos + index);
}

[[nodiscard]] constexpr CounterId counter(unsigned group, unsigned index) {
  return static_cast<CounterId>(group * hal::size::counters + index);
}

/// A byte in a counter's window.
struct Location {
  CounterId counter;
  std::uint16_t key;
  std::uint64_t offset;

  [[nodiscard]] constexpr std::uint32_t key_and_high_offset() const {
    return hal::header::key.pack(key) | hal::high_word(offset);
  }
};

[[nodiscard]] constexpr torus::Header fifo_header(torus::Route route, ReceptionFifoId fifo,
                                                  std::uint32_t first, std::uint32_t second) {
  return torus::Header::make(route, hal::kind::fifo, static_cast<unsigned>(fifo), first, second);
}

[[nodiscard]] constexpr torus::Header put_header(torus::Route route, const Location& to) {
  return torus::Header::make(route, hal::kind::put, static_cast<unsigned>(to.counter),
                             to.key_and_high_offset(), hal::low_word(to.offset));
}

/// The payload is descriptors, for the other node to run from its FIFO `server`.
[[nodiscard]] constexpr torus::Header get_header(torus::Route route, InjectionFifoId server) {
  return torus::Header::make(route, hal::kind::get, static_cast<unsigned>(server), 0, 0);
}

enum class Reach : std::uint8_t { torus, local_copy };

struct Descriptor {
  constexpr Descriptor(const torus::Header& header, const Location& from, std::uint32_t bytes,
                       Reach reach = Reach::torus) {
    words[0] = header.words[0];
    words[1] = header.words[1];
    words[2] = header.words[2];
    words[3] = header.words[3];
    set_source(from, bytes, reach);
  }

  constexpr void set_source(const Location& from, std::uint32_t bytes, Reach reach = Reach::torus) {
    words[4] = from.key_and_high_offset();
    words[5] = hal::low_word(from.offset);
    words[6] = bytes;
    words[7] = hal::transfer::local_copy.pack(reach == Reach::local_copy ? 1 : 0) |
               hal::transfer::counter.pack(static_cast<unsigned>(from.counter));
  }

  std::array<hal::WireWord, hal::header::record.words + hal::transfer::record.words> words;
};

static_assert(sizeof(Descriptor) == hal::size::descriptor_bytes);
static_assert(hal::transfer::key.shift == hal::header::key.shift);

}  // namespace toroid::dma
