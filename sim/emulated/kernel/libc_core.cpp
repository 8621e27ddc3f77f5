#include "emulated/kernel/libc_core.hpp"

#include <fmt/format.h>

#include <csignal>

#include "input/usage_error.hpp"

namespace toroid::sim::ppc {
namespace {

constexpr unsigned first_argument = 3;
constexpr std::uint32_t stack_alignment = 16;

// libc reads this privileged register, which Linux allows.
constexpr unsigned processor_version = 287;
constexpr std::uint32_t version_of_440ep = 0x4222'18d3;

const std::map<std::uint32_t, std::string_view>& linux_call_names() {
  static const std::map<std::uint32_t, std::string_view> names{
#include "linux_calls.inc"
  };
  return names;
}

}  // namespace

// As on the host, libc and the firmware are never interrupted, so that a handler may call them.
LibcCore::LibcCore(const Seat& seat, const Load& load)
    : EmulatedCore{seat, load, load.executable.library_text()}, break_{space().heap().start} {
  push_start_frame(write_boot_block());
}

void LibcCore::push_start_frame(const hal::abi::BootBlock& boot) {
  constexpr std::uint32_t has_32_bits_fpu_mmu_and_book_e = 0x8c00'8000;
  constexpr std::uint32_t cache_line_bytes = 32;
  constexpr std::uint32_t random_bytes = 16;
  const Elf32_Ehdr& header = executable().header();
  const std::uint32_t seed = boot.stack_top - random_bytes;

  std::vector<std::uint32_t> words{boot.argc};
  for (std::uint32_t index = 0; index <= boot.argc; ++index) {
    words.push_back(load<std::uint32_t>(boot.argv + 4 * index));
  }
  words.push_back(0);  // The program takes its environment from the boot block.
  const std::map<std::uint32_t, std::uint32_t> facts{
      {AT_PHDR, executable().code().start + header.e_phoff},
      {AT_PHENT, sizeof(Elf32_Phdr)},
      {AT_PHNUM, header.e_phnum},
      {AT_PAGESZ, page_bytes},
      {AT_RANDOM, seed},
      {AT_SECURE, 0},
      {AT_HWCAP, has_32_bits_fpu_mmu_and_book_e},
      {AT_DCACHEBSIZE, cache_line_bytes}};
  for (const auto& [key, value] : facts) {
    words.insert(words.end(), {key, value});
  }
  words.insert(words.end(), {AT_NULL, 0});

  const auto frame =
      static_cast<std::uint32_t>(seed - rounded_up(4 * words.size(), stack_alignment));
  if (!space().can_write(frame, seed - frame)) {
    throw UsageError("the arguments do not fit on the stack (kernel.stack_kib)");
  }
  for (std::uint32_t index = 0; index < words.size(); ++index) {
    store(frame + 4 * index, words[index]);
  }
  cpu().set_general(Cpu::stack_pointer, frame);
}

void LibcCore::end_slice() {
  read_interrupt_mask();
  budget_spent();
}

void LibcCore::read_interrupt_mask() {
  if (interrupt_entry_ != 0) {
    hal::host_rank.interrupts_masked = in_interrupt_ || load<std::uint32_t>(interrupt_mask_) != 0;
  }
}

void LibcCore::run_interrupt() {
  cpu().save_registers();
  const std::uint32_t interrupted_frame = cpu().general(Cpu::stack_pointer);
  // The handler saves its return address in the frame above its own.
  const std::uint32_t frame = interrupted_frame - stack_alignment;
  store(frame, interrupted_frame);
  cpu().set_general(Cpu::stack_pointer, frame);
  cpu().jump(interrupt_entry_);
  for (in_interrupt_ = true; in_interrupt_;) {
    step();
  }
  cpu().restore_registers();
}

bool LibcCore::carry_out(Instruction instruction) {
  if (instruction.special() == Special::read_special &&
      instruction.special_register() == processor_version) {
    cpu().set_general(instruction.rt(), version_of_440ep);
    return true;
  }
  if (instruction.special() != Special::system_call) {
    return false;
  }
  const std::uint32_t number = cpu().general(0);
  if (!serve_firmware_call(hal::abi::Call{number}, cpu().general(first_argument),
                           cpu().general(first_argument + 1))) {
    serve_linux_call(number);
  }
  return true;
}

bool LibcCore::serve_firmware_call(hal::abi::Call call, std::uint32_t first, std::uint32_t second) {
  using hal::abi::Call;
  switch (call) {
    case Call::allocate:
      cpu().set_general(first_argument, space().address_of(allocate(first)));
      break;
    case Call::release:
      release(space().on_host(first), second);
      break;
    case Call::pin:
      pin(space().on_host(first), second);
      break;
    case Call::unpin:
      unpin(space().on_host(first), second);
      break;
    case Call::drop_pins:
      drop_pins(space().on_host(first), second);
      break;
    case Call::set_interrupt_entry:
      interrupt_entry_ = first;
      interrupt_mask_ = second;
      set_interrupt_handler(first == 0 ? nullptr : +[] {
        static_cast<LibcCore*>(hal::host_rank.kernel)->run_interrupt();
      });
      break;
    case Call::end_interrupt:
      in_interrupt_ = false;
      break;
    case Call::take_interrupts:
      read_interrupt_mask();
      take_interrupts();
      break;
    case Call::wait_for_event:
      wait_for_event(note_at(first));
      break;
    case Call::polled_in_vain:
      polled_in_vain(note_at(first));
      break;
    case Call::abort_job:
      stop_job(text_at(second), static_cast<int>(first));
    default:
      return false;
  }
  return true;
}

void LibcCore::serve_linux_call(std::uint32_t number) {
  static const std::map<std::uint32_t, Server> by_number = [] {
    Servers by_name;
    for (Servers family : {file_calls(), memory_calls(), process_calls(), time_calls()}) {
      by_name.merge(family);
    }
    std::map<std::uint32_t, Server> servers;
    for (const auto& [known, name] : linux_call_names()) {
      if (by_name.contains(name)) {
        servers.emplace(known, by_name.at(name));
      }
    }
    return servers;
  }();

  const auto server = by_number.find(number);
  if (server == by_number.end()) {
    const auto name = linux_call_names().find(number);
    crash(fmt::format("the kernel does not serve the system call {} ({}), made",
                      name != linux_call_names().end() ? name->second : "with no name", number),
          128 + SIGSYS);
  }
  Arguments arguments;
  for (unsigned index = 0; index < arguments.size(); ++index) {
    arguments[index] = cpu().general(first_argument + index);
  }
  const Result result = server->second(*this, arguments);
  cpu().set_general(first_argument, static_cast<std::uint32_t>(std::abs(result)));
  cpu().set_summary_overflow(result < 0);
}

}  // namespace toroid::sim::ppc
