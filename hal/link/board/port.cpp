#include "port.hpp"

#include "layout.h"

namespace toroid::link::port {
namespace {

enum UartRegister : std::uint32_t {
  data = 0,
  interrupt_enable = 1,
  fifo_control = 2,
  line_control = 3,
  line_status = 5,
};
constexpr std::uint8_t on_received_data = 0x01;
constexpr std::uint8_t fifos_on_and_trigger_at_eight = 0x81;
constexpr std::uint8_t eight_bits_no_parity = 0x03;
constexpr std::uint8_t data_ready = 0x01;
constexpr std::uint8_t transmitter_empty = 0x20;
constexpr std::size_t uart_fifo_bytes = 16;

// The interrupt controller's device control registers.
enum : unsigned { uic_status = 0xc0, uic_enable = 0xc2, uic_critical = 0xc3, uic_polarity = 0xc4 };

// The decrementer, which reloads itself.
enum : unsigned {
  decrementer = 22,
  decrementer_reload = 54,
  timer_status = 336,
  timer_control = 340
};
constexpr std::uint32_t decrementer_expired = 0x0800'0000;
constexpr std::uint32_t interrupt_and_reload = 0x0440'0000;
constexpr std::uint32_t time_base_per_millisecond = 400'000;

constexpr std::uint32_t wait_with_interrupts_on = 0x0004'8000;

/// The UART holds few bytes, so they are taken from it even while a frame goes out. This holds a
/// whole window of the longest frames; more than that are repeats.
std::array<std::byte, 8192> arrived;
std::size_t arrived_first = 0;
std::size_t arrived_end = 0;
volatile bool waiting = false;

volatile std::uint8_t& uart(UartRegister offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return *reinterpret_cast<volatile std::uint8_t*>(BOARD_UART + offset);
}

template <unsigned Number>
void set_control(std::uint32_t value) {
  __asm__ volatile("mtdcr %0, %1" : : "n"(Number), "r"(value));
}

template <unsigned Number>
void set_special(std::uint32_t value) {
  __asm__ volatile("mtspr %0, %1" : : "n"(Number), "r"(value));
}

/// Returns the line's status once there is nothing left to read.
std::uint8_t empty_receiver() {
  std::uint8_t status = uart(line_status);
  for (; (status & data_ready) != 0; status = uart(line_status)) {
    const std::byte byte{uart(data)};
    if (arrived_end - arrived_first < arrived.size()) {
      arrived[arrived_end++ % arrived.size()] = byte;
    }
  }
  return status;
}

}  // namespace

void open() {
  uart(line_control) = eight_bits_no_parity;
  uart(fifo_control) = fifos_on_and_trigger_at_eight;
  uart(interrupt_enable) = on_received_data;
  set_control<uic_critical>(0);
  set_control<uic_polarity>(BOARD_UART_INTERRUPT);
  set_control<uic_enable>(BOARD_UART_INTERRUPT);
  set_special<decrementer_reload>(time_base_per_millisecond);
  set_special<timer_control>(interrupt_and_reload);
  set_special<decrementer>(time_base_per_millisecond);
}

void acknowledge_interrupts() {
  empty_receiver();
  set_control<uic_status>(BOARD_UART_INTERRUPT);
  set_special<timer_status>(decrementer_expired);
}

bool is_waiting() { return waiting; }

std::size_t receive(std::span<std::byte> into) {
  empty_receiver();
  std::size_t count = 0;
  for (; count < into.size() && arrived_first != arrived_end; ++count) {
    into[count] = arrived[arrived_first++ % arrived.size()];
  }
  return count;
}

void transmit(Bytes bytes) {
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    while (index % uart_fifo_bytes == 0 && (empty_receiver() & transmitter_empty) == 0) {
    }
    uart(data) = static_cast<std::uint8_t>(bytes[index]);
  }
}

void wait() {
  if (arrived_first == arrived_end) {
    waiting = true;
    std::uint32_t state = 0;
    __asm__ volatile("mfmsr %0" : "=r"(state));
    __asm__ volatile("mtmsr %0\n isync\n mtmsr %1"
                     :
                     : "r"(state | wait_with_interrupts_on), "r"(state)
                     : "memory");
    waiting = false;
  }
}

}  // namespace toroid::link::port
