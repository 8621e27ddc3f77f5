#include "core/interrupts.hpp"

#include "stack.hpp"

namespace toroid::msg {

void Interrupts::request() {
  if (requests_++ == 0) {
    enable(true);
  }
}

void Interrupts::withdraw() {
  if (--requests_ == 0) {
    enable(false);
  }
}

void Interrupts::enable(bool on) {
  engine_.set_interruptible(on);
  hal::set_interrupt_handler(on ? serve : nullptr);
  write(hal::group_register::interrupt_enable, on ? 1 : 0);
}

void Interrupts::write(std::uint32_t number, std::uint32_t value) const {
  hal::write(hal::register_at(hal::block::group, engine_.job().place.core, number), value);
}

void Interrupts::serve() {
  const Interrupts& self = Stack::current()->interrupts;
  // Cleared first, so that whatever comes after the last look raises it again.
  self.write(hal::group_register::event_pending, 0);
  while (self.engine_.advance() != 0) {
  }
}

}  // namespace toroid::msg
