#include "kernel/fiber.hpp"

#include <cxxabi.h>
#include <sanitizer/common_interface_defs.h>
#include <sanitizer/lsan_interface.h>
#include <sys/mman.h>

#include <cerrno>
#include <system_error>
#include <utility>

// Null unless the program brought AddressSanitizer with it.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
#pragma weak __lsan_register_root_region

namespace toroid::sim {
namespace {

namespace context = boost::context::detail;

/// Programs are built to probe big frames a page at a time; this is for those of libraries.
constexpr std::size_t guard_bytes = 256 << 10;

bool has_sanitizer() { return __sanitizer_start_switch_fiber != nullptr; }

}  // namespace

Fiber::Fiber(std::size_t stack_bytes, std::size_t colour, std::function<void()> body)
    : body_{std::move(body)},
      stack_bytes_{stack_bytes},
      guard_{static_cast<std::byte*>(mmap(nullptr, guard_bytes + stack_bytes, PROT_NONE,
                                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK,
                                          -1, 0))} {
  if (guard_ == MAP_FAILED ||
      mprotect(guard_ + guard_bytes, stack_bytes, PROT_READ | PROT_WRITE) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a rank's stack");
  }
  // Stacks that all began at the top of a page would compete for a few sets of the host's caches.
  const std::size_t stagger = colour * 7 % 48 * 64;
  other_side_ = context::make_fcontext(guard_ + guard_bytes + stack_bytes - stagger,
                                       stack_bytes - stagger, enter);
}

Fiber::~Fiber() {
  if (has_sanitizer()) {
    // What only a rank's stack points to at its exit has not leaked.
    __lsan_register_root_region(guard_ + guard_bytes, stack_bytes_);
  } else {
    munmap(guard_, guard_bytes + stack_bytes_);
  }
}

void Fiber::enter(context::transfer_t from) {
  auto& fiber = *static_cast<Fiber*>(from.data);
  fiber.other_side_ = from.fctx;
  if (has_sanitizer()) {
    __sanitizer_finish_switch_fiber(nullptr, &fiber.outer_stack_, &fiber.outer_stack_bytes_);
  }
  fiber.body_();
}

void Fiber::swap_library_state() {
  std::swap(errno_, *thread_errno_);
  std::swap(exceptions_, *thread_exceptions_);
}

void Fiber::resume() {
  if (thread_errno_ == nullptr) {
    thread_errno_ = &errno;
    thread_exceptions_ = reinterpret_cast<Exceptions*>(abi::__cxa_get_globals());
  }
  swap_library_state();
  void* fake_stack = nullptr;
  if (has_sanitizer()) {
    __sanitizer_start_switch_fiber(&fake_stack, guard_ + guard_bytes, stack_bytes_);
  }
  other_side_ = context::jump_fcontext(other_side_, this).fctx;
  if (has_sanitizer()) {
    __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
  }
  swap_library_state();
}

void Fiber::suspend() {
  void* fake_stack = nullptr;
  if (has_sanitizer()) {
    __sanitizer_start_switch_fiber(&fake_stack, outer_stack_, outer_stack_bytes_);
  }
  other_side_ = context::jump_fcontext(other_side_, nullptr).fctx;
  if (has_sanitizer()) {
    __sanitizer_finish_switch_fiber(fake_stack, &outer_stack_, &outer_stack_bytes_);
  }
}

bool Fiber::is_in_guard(std::uintptr_t address) const {
  return address - reinterpret_cast<std::uintptr_t>(guard_) < guard_bytes;
}

}  // namespace toroid::sim
