// Values that pass between the firmware and a kernel.
#pragma once

#include <cstddef>
#include <cstdint>

namespace toroid::hal {

/// An address on a node's memory bus: 48 bits, whatever the width of a pointer.
enum class BusAddress : std::uint64_t {};

inline constexpr std::size_t allocation_alignment = 32;

using InterruptHandler = void (*)();
using UnmapHandler = void (*)(const void* memory, std::size_t bytes);

/// A change in the queues where messages are matched, so that a kernel can tell their peaks.
enum class QueueChange : std::uint8_t {
  receive_posted,
  receive_taken,
  message_kept,
  message_taken,
  last = message_taken
};

/// What a rank is waiting for, so that a kernel can explain a hang.
struct Waiting {
  enum class For : std::uint8_t { anything, message, receiver };
  static constexpr std::int32_t any = -1;
  static constexpr std::int32_t unknown = -2;

  const char* call = nullptr;
  For what = For::anything;
  std::int32_t peer = unknown;
  std::int32_t tag = unknown;
};

}  // namespace toroid::hal
