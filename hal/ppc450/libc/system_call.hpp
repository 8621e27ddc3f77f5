#pragma once

#include <cstdint>

#include "hal/abi.hpp"

namespace toroid::hal::kernel {

/// None of these calls fails, and each changes no register but r3.
template <typename First = std::uint32_t, typename Second = std::uint32_t>
std::uintptr_t system_call(abi::Call call, First first = {}, Second second = {}) {
  register auto r0 __asm__("r0") = static_cast<std::uint32_t>(call);
  register auto r3 __asm__("r3") = __builtin_bit_cast(std::uint32_t, first);
  register auto r4 __asm__("r4") = __builtin_bit_cast(std::uint32_t, second);
  __asm__ volatile("sc" : "+r"(r3) : "r"(r0), "r"(r4) : "memory");
  return r3;
}

}  // namespace toroid::hal::kernel
