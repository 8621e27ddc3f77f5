// hal/kernel.hpp for a program that has libc, and a compute-node kernel beneath it.
#include "hal/kernel.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "hal/hal.hpp"
#include "system_call.hpp"

namespace toroid::hal::kernel {
namespace {

InterruptHandler interrupt_handler = nullptr;

const abi::BootBlock& boot_block() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return *reinterpret_cast<const abi::BootBlock*>(abi::boot_block_address);
}

void prepare_libc() {
  // libc would scan it as it starts, and simulated time would then depend on the user's shell.
  environ =
      reinterpret_cast<char**>(boot_block().environment);  // NOLINT(performance-no-int-to-ptr)
  // The console gathers lines, and keeps the last words of a rank that crashes.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
}

[[gnu::section(".preinit_array"), gnu::used]] void (*const before_constructors)() = prepare_libc;

void enter_interrupt() {
  const int program_errno = errno;
  {
    const InterruptMask mask;
    interrupt_handler();
  }
  errno = program_errno;
  system_call(abi::Call::end_interrupt);
}

std::array<char, 512> formatted(const char* format, std::va_list arguments) {
  std::array<char, 512> text;
  std::vsnprintf(text.data(), text.size(), format, arguments);
  return text;
}

}  // namespace

const Personality& personality() { return boot_block().personality; }

void* allocate(std::size_t bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(system_call(abi::Call::allocate, bytes));
}
void release(void* memory, std::size_t bytes) { system_call(abi::Call::release, memory, bytes); }

void pin(const void* memory, std::size_t bytes) { system_call(abi::Call::pin, memory, bytes); }
void unpin(const void* memory, std::size_t bytes) { system_call(abi::Call::unpin, memory, bytes); }

void set_interrupt_handler(InterruptHandler handler) {
  const InterruptMask mask;
  interrupt_handler = handler;
  system_call(abi::Call::set_interrupt_entry, handler != nullptr ? &enter_interrupt : nullptr,
              &interrupts_masked);
}

void take_interrupts() {
  if (interrupt_handler != nullptr) {
    system_call(abi::Call::take_interrupts);
  }
}

void wait_for_event(const Waiting& note) { system_call(abi::Call::wait_for_event, &note); }
void polled_in_vain(const Waiting& note) { system_call(abi::Call::polled_in_vain, &note); }

void log(const char* format, std::va_list arguments) {
  const auto text = formatted(format, arguments);
  [[maybe_unused]] const auto written =
      ::write(STDERR_FILENO, text.data(), std::strlen(text.data()));
}

void abort_job(int status, const char* format, std::va_list arguments) {
  system_call(abi::Call::abort_job, status, formatted(format, arguments).data());
  __builtin_unreachable();
}

}  // namespace toroid::hal::kernel
