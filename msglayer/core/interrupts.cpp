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
  hal::write(address_of(hal::group_register::interrupt_enable), on ? 1 : 0);
}

hal::RegisterAddress Interrupts::address_of(std::uint32_t number) const {
  return hal::register_at(hal::block::group, engine_.job().place.core, number);
}

void Interrupts::serve() {
  const Interrupts& self = Stack::current()->interrupts;
  // Cleared first, so that whatever comes after the last look raises it again. The write is posted,
  // and only a read shows that it has arrived.
  const hal::RegisterAddress pending = self.address_of(hal::group_register::event_pending);
  hal::write(pending, 0);
  static_cast<void>(hal::read(pending));
  hal::read_barrier();
  while (self.engine_.advance() != 0) {
  }
}

}  // namespace toroid::msg
