// The `link` back end for a bare image: hal/kernel.hpp with nothing beneath it but a UART.
// Whoever has the core's interrupts off has the link.
#include "hal/kernel.hpp"

#include "device_access.hpp"
#include "hal/hal.hpp"
#include "image.hpp"
#include "memory.hpp"
#include "port.hpp"
#include "text.hpp"

namespace toroid::hal::kernel {
namespace {

constexpr std::uint32_t external_enable = 0x8000;
constexpr std::uint32_t wait_enable = 0x4'0000;
enum Vector : unsigned { external = 4, decrementer = 10, data_tlb_error = 13 };

constinit link::CoreEnd end;
InterruptHandler interrupt_handler = nullptr;

/// Sole use of the link, for one expression.
class Turn {
 public:
  Turn() { __asm__ volatile("mfmsr %0\n wrteei 0" : "=r"(state_) : : "memory"); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { __asm__ volatile("wrtee %0" : : "r"(state_) : "memory"); }

  link::CoreEnd* operator->() { return &end; }

 private:
  std::uint32_t state_ = 0;
};

Turn take_turn() { return {}; }

void let_link_run() { __asm__ volatile("wrteei 1" : : : "memory"); }

/// The caller has a turn.
void deliver_interrupts() {
  while (end.interrupt_raised() && interrupt_handler != nullptr) {
    interrupt_deferred = interrupts_masked;
    if (interrupts_masked != 0) {
      return;
    }
    interrupts_masked = 1;
    let_link_run();
    interrupt_handler();
    __asm__ volatile("wrteei 0" : : : "memory");
    // The line is known to be as the handler left it only after a round trip.
    end.drain();
    interrupts_masked = 0;
  }
}

/// Points at each argument in turn, and returns how many there are.
int split_arguments(std::span<char> text, char** argv) {
  int argc = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (index == 0 || text[index - 1] == '\0') {
      argv[argc++] = &text[index];
    }
  }
  return argc;
}

}  // namespace

extern "C" [[noreturn]] void toroid_board_start() {
  clear_zeroes();
  link::port::open();
  end.await_start();
  __asm__ volatile("mttbl %0\n mttbu %0" : : "r"(0));

  const auto first = (reinterpret_cast<std::uintptr_t>(toroid_zeroes_end) | 0xfff) + 1;
  // NOLINTBEGIN(performance-no-int-to-ptr)
  set_heap(reinterpret_cast<void*>(first), BOARD_RAM_END - BOARD_STACK_BYTES - first);
  end.declare(toroid_image, BOARD_RAM_END - reinterpret_cast<std::uintptr_t>(toroid_image));
  // NOLINTEND(performance-no-int-to-ptr)

  std::array<char*, cut::data_bytes + 1> argv{};
  const int argc = split_arguments(end.arguments(), argv.data());
  let_link_run();
  const int status = run_program(argc, argv.data());
  take_turn()->exit(status);
}

extern "C" void toroid_board_trap(link::Trap& trap, unsigned vector, std::uint32_t data_address) {
  if (vector == external || vector == decrementer) {
    link::port::acknowledge_interrupts();
    if (link::port::is_waiting()) {
      trap.machine_state &= ~(external_enable | wait_enable);
      return;
    }
    end.serve();
  } else if (vector != data_tlb_error || !carry_out_device_access(end, trap, data_address)) {
    hal::abort_job(1, "exception %u at %#x; the last bad data address was %#x", vector,
                   trap.address, data_address);
  }
  deliver_interrupts();
}

const Personality& personality() { return end.personality(); }

void set_interrupt_handler(InterruptHandler handler) { interrupt_handler = handler; }

void take_interrupts() {
  Turn turn;
  if (interrupts_masked == 0) {
    interrupt_deferred = 0;
    if (interrupt_handler != nullptr) {
      turn->drain();
      deliver_interrupts();
    }
  }
}

void wait_for_event(const Waiting& note) { take_turn()->wait_for_event(note); }
void polled_in_vain(const Waiting& /*note*/) { take_turn()->polled_in_vain(cycles); }

void log(const char* format, std::va_list arguments) {
  take_turn()->print(Text{format, arguments}.view());
}

void abort_job(int status, const char* format, std::va_list arguments) {
  take_turn()->abort_job(status, Text{format, arguments}.view());
}

}  // namespace toroid::hal::kernel
