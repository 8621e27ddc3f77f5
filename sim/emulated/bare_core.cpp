#include "emulated/bare_core.hpp"

#include <unistd.h>

namespace toroid::sim::ppc {
namespace {

/// MSR[EE]. `wrteei` holds it in the same bit.
constexpr std::uint32_t external_enable = 0x8000;

enum : unsigned { srr0 = 26, srr1 = 27, ivpr = 63, ivor4 = 404 };

}  // namespace

BareCore::BareCore(const Seat& seat, const Load& load) : EmulatedCore{seat, load, UINT32_MAX} {
  const std::uint64_t heap_bytes = std::min<std::uint64_t>(
      std::uint64_t{seat.machine.firmware_heap_kib} << 10, space().heap().bytes());
  write_boot_block(space().take(heap_bytes, hal::allocation_alignment).value());
  cpu().map_device({hal::abi::mailbox_registers, hal::abi::mailbox_registers + page_bytes});
  cpu().set_general(3, hal::abi::boot_block_address);
}

void BareCore::end_slice() {
  begin_slice();
  take_external_interrupt();
}

void BareCore::take_external_interrupt() {
  if ((machine_state_ & external_enable) == 0) {
    return;
  }
  catch_up();
  if (interrupt_raised()) {
    return_address_ = cpu().pc();
    return_state_ = machine_state_;
    set_machine_state(0);
    cpu().jump((vector_prefix_ & 0xffff'0000) | (external_vector_ & 0xfff0));
  }
}

void BareCore::set_machine_state(std::uint32_t state) {
  machine_state_ = state;
  set_interruptible((state & external_enable) != 0);
}

std::uint32_t* BareCore::special_register(unsigned number) {
  switch (number) {
    case srr0:
      return &return_address_;
    case srr1:
      return &return_state_;
    case ivpr:
      return &vector_prefix_;
    case ivor4:
      return &external_vector_;
    default:
      return nullptr;
  }
}

bool BareCore::carry_out(Instruction instruction) {
  const Special special = instruction.special();
  std::uint32_t* const state = special == Special::read_msr
                                   ? &machine_state_
                                   : special_register(instruction.special_register());
  if ((special == Special::read_special || special == Special::read_msr) && state != nullptr) {
    cpu().set_general(instruction.rt(), *state);
  } else if (special == Special::write_special && state != nullptr) {
    *state = cpu().general(instruction.rt());
  } else if (special == Special::write_msr) {
    set_machine_state(cpu().general(instruction.rt()));
  } else if (special == Special::write_enable_immediate) {
    set_machine_state((machine_state_ & ~external_enable) | (instruction.word() & external_enable));
  } else if (special == Special::return_from_interrupt) {
    set_machine_state(return_state_);
    cpu().jump(return_address_ & ~3U);
  } else if (special == Special::system_call) {
    crash("a bare image has no kernel, but it made a system call");
  } else {
    return false;
  }
  take_external_interrupt();
  return true;
}

void BareCore::store_device(std::uint32_t address, std::uint32_t value) {
  using hal::abi::Mailbox;
  const auto character = static_cast<char>(value);
  switch (Mailbox{address - hal::abi::mailbox_registers}) {
    case Mailbox::console:
      return print(STDERR_FILENO, &character, 1);
    case Mailbox::exit:
      return exit(static_cast<int>(value));
    case Mailbox::cause:
      cause_ = value;
      return;
    case Mailbox::abort:
      stop_job(text_at(cause_), static_cast<int>(value));
    case Mailbox::sleep:
      return wait_for_event(note_at(value));
    case Mailbox::vain_poll:
      return polled_in_vain(note_at(value));
    default:
      EmulatedCore::store_device(address, value);
  }
}

}  // namespace toroid::sim::ppc
