// hal/kernel.hpp with nothing beneath it but the core, RAM and the control system's mailbox.
#include "hal/kernel.hpp"

#include "hal/hal.hpp"
#include "image.hpp"
#include "memory.hpp"
#include "text.hpp"

namespace toroid::hal::kernel {
namespace {

const abi::BootBlock* boot_block = nullptr;
InterruptHandler interrupt_handler = nullptr;

template <typename Value>
void post(abi::Mailbox box, Value value) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  store_device(abi::mailbox_registers + static_cast<std::uint32_t>(box),
               __builtin_bit_cast(std::uint32_t, value));
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

[[noreturn]] void halt() {
  for (;;) {
    __asm__ volatile("");
  }
}

template <typename Pointer>
Pointer at(std::uint32_t address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

extern "C" [[noreturn]] void toroid_bare_start(const abi::BootBlock& boot) {
  clear_zeroes();
  boot_block = &boot;
  set_heap(at<void*>(boot.heap_start), boot.heap_end - boot.heap_start);
  post(abi::Mailbox::exit, run_program(static_cast<int>(boot.argc), at<char**>(boot.argv)));
  halt();
}

/// The vector leaves the core's interrupts off if this returns false.
extern "C" bool toroid_bare_interrupt() {
  if (interrupts_masked != 0 || interrupt_handler == nullptr) {
    interrupt_deferred = interrupt_handler != nullptr ? 1 : 0;
    return false;
  }
  interrupts_masked = 1;
  interrupt_handler();
  interrupts_masked = 0;
  return true;
}

const Personality& personality() { return boot_block->personality; }

void set_interrupt_handler(InterruptHandler handler) {
  const InterruptMask mask;
  interrupt_handler = handler;
  interrupt_deferred = 1;
}

void take_interrupts() {
  if (interrupts_masked == 0) {
    interrupt_deferred = 0;
    if (interrupt_handler != nullptr) {
      __asm__ volatile("wrteei 1" : : : "memory");
    }
  }
}

void wait_for_event(const Waiting& note) { post(abi::Mailbox::sleep, &note); }
void polled_in_vain(const Waiting& note) { post(abi::Mailbox::vain_poll, &note); }

void log(const char* format, std::va_list arguments) {
  const Text text{format, arguments};
  for (const char character : text.view()) {
    post(abi::Mailbox::console, int{character});
  }
}

void abort_job(int status, const char* format, std::va_list arguments) {
  const Text text{format, arguments};
  post(abi::Mailbox::cause, text.c_str());
  post(abi::Mailbox::abort, status);
  halt();
}

}  // namespace toroid::hal::kernel
