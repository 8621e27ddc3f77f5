#include "emulated/emulated_core.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "hal/bytes.hpp"
#include "hal/map/registers.hpp"
#include "input/usage_error.hpp"

namespace toroid::sim::ppc {
namespace {

/// The rank's own stack is in its RAM. This is for Unicorn's translator.
constexpr std::size_t fiber_stack_bytes = 1 << 20;

constexpr Extent node_registers{
    hal::abi::node_registers,
    hal::abi::node_registers + (1U << (hal::address::block.shift + hal::address::block.width))};
static_assert(node_registers.end <= hal::abi::mailbox_registers);

/// A line is fetched when its first word is loaded, and sent when its last is stored.
std::optional<std::uint32_t> window_word(hal::RegisterAddress target) {
  const auto offset = static_cast<std::uint32_t>(target);
  if (hal::address::block.unpack(offset) != hal::block::window) {
    return std::nullopt;
  }
  return hal::address::number.unpack(offset);
}

std::vector<std::string> host_environment() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    variables.emplace_back(*variable);
  }
  return variables;
}

}  // namespace

EmulatedCore::EmulatedCore(const Seat& seat, const Load& load, std::uint32_t preemptible_below)
    : KernelCore{seat, fiber_stack_bytes},
      load_{load},
      cpu_{load.executable,
           *this,
           {preemptible_below, load.profile != nullptr || load.landmarks != nullptr}},
      space_{cpu_, load.executable, load.image_file, std::uint64_t{seat.machine.stack_kib} << 10} {
  set_bus_origin(space_.on_host(0));
  cpu_.map_device(node_registers);
  if (load.landmarks != nullptr) {
    calls_.emplace(*load.landmarks, *seat.observer);
  }
}

hal::abi::BootBlock EmulatedCore::write_boot_block(Extent heap) {
  std::uint32_t next = hal::abi::boot_block_address + sizeof(hal::abi::BootBlock);
  hal::Personality personality = seat().personality;
  if (personality.place_table != 0) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const std::span table{reinterpret_cast<const std::uint32_t*>(personality.place_table),
                          2 * std::size_t{personality.ranks}};
    if (next + table.size_bytes() + page_bytes > hal::abi::ram_end) {
      throw UsageError("a map of {} ranks is past the limit for PowerPC binaries",
                       personality.ranks);
    }
    personality.place_table = next;
    for (const std::uint32_t word : table) {
      store(std::exchange(next, next + sizeof word), word);
    }
  }
  const auto write_list = [&](const std::vector<std::string>& words) {
    const auto list = static_cast<std::uint32_t>(rounded_up(next, sizeof next));
    std::uint32_t entry = list;
    next = static_cast<std::uint32_t>(list + (words.size() + 1) * sizeof entry);
    for (const std::string& word : words) {
      if (next + word.size() + page_bytes > hal::abi::ram_end) {
        throw UsageError("the arguments and environment are past the limit of {} MiB",
                         (hal::abi::ram_end - hal::abi::boot_block_address) >> 20);
      }
      store(std::exchange(entry, entry + sizeof entry), next);
      std::memcpy(space_.on_host(next), word.data(), word.size());
      next += static_cast<std::uint32_t>(word.size() + 1);
    }
    return list;
  };
  const hal::abi::BootBlock block{hal::abi::boot_block_address,
                                  heap.start,
                                  heap.end,
                                  static_cast<std::uint32_t>(load_.command.size()),
                                  write_list(load_.command),
                                  write_list(host_environment()),
                                  personality};
  store(hal::abi::boot_block_address, block);
  return block;
}

void EmulatedCore::run_program() {
  for (;;) {
    step();
  }
}

void EmulatedCore::step() {
  switch (cpu_.run()) {
    case Cpu::Stop::budget_spent:
      return end_slice();
    case Cpu::Stop::trap:
      return serve_trap();
    case Cpu::Stop::misaligned:
      crash(fmt::format("{}: a misaligned access at {:#x}", signal_text(SIGBUS),
                        cpu_.pc() - instruction_bytes),
            128 + SIGBUS);
  }
}

void EmulatedCore::serve_trap() {
  const std::uint32_t address = cpu_.pc() - instruction_bytes;
  const Instruction instruction = executable().instruction_at(address);
  switch (instruction.special()) {
    case Special::write_barrier:
      return write_barrier();
    case Special::read_time_base_low:
      return cpu_.set_general(instruction.rt(), hal::low_word(cycles()));
    case Special::read_time_base_high:
      return cpu_.set_general(instruction.rt(), hal::high_word(cycles()));
    case Special::trap:
      crash(fmt::format("{} at {:#x}", signal_text(SIGTRAP), address), 128 + SIGTRAP);
    default:
      if (!carry_out(instruction)) {
        crash(fmt::format("{}: {:#010x} at address {:#x}", signal_text(SIGILL), instruction.word(),
                          address),
              128 + SIGILL);
      }
  }
}

hal::RegisterAddress EmulatedCore::register_at(std::uint32_t address) {
  if (!node_registers.holds(address)) {
    bad_address(address);
  }
  if (load_.profile != nullptr) {
    load_.profile->note_device_access();
  }
  return hal::RegisterAddress{address - node_registers.start};
}

std::uint32_t EmulatedCore::load_device(std::uint32_t address) {
  const hal::RegisterAddress target = register_at(address);
  const std::optional<std::uint32_t> word = window_word(target);
  if (!word) {
    return read(target);
  }
  return *word == 0 ? read_line(target)[0] : last_line()[*word];
}

void EmulatedCore::store_device(std::uint32_t address, std::uint32_t value) {
  const hal::RegisterAddress target = register_at(address);
  const std::optional<std::uint32_t> word = window_word(target);
  if (!word) {
    return write(target, value);
  }
  gathered_[*word] = value;
  if (*word == gathered_.size() - 1) {
    write_line(target, gathered_);
  }
}

void EmulatedCore::note_block(Extent block) {
  if (load_.profile != nullptr) {
    load_.profile->note_block(block, clock(), cpu_.link_register(),
                              cpu_.general(Cpu::stack_pointer));
  }
  if (calls_) {
    calls_->note_block(block, clock(), [&] {
      return CallWatch::Frame{cpu_.link_register(), cpu_.general(Cpu::stack_pointer)};
    });
  }
}

void EmulatedCore::bad_address(std::uint32_t address) {
  crash(space_.is_in_guard(address)
            ? stack_overflow_text()
            : fmt::format("{} at address {:#x}", signal_text(SIGSEGV), address),
        128 + SIGSEGV);
}

void EmulatedCore::crash(std::string_view cause, int status) {
  stop_job(fmt::format("{} in {}", cause, place_text()), status);
}

std::string EmulatedCore::place_text() {
  const auto name_at = [&](std::uint32_t address) {
    const Function* const function = executable().function_at(address);
    return function != nullptr ? demangled(function->symbol)
                               : fmt::format("code at {:#x}", address);
  };
  const auto is_programs = [&](std::uint32_t address) {
    const Function* const function = executable().function_at(address);
    return function != nullptr && address < executable().library_text() &&
           function->symbol != "abort";
  };
  const std::uint32_t here = cpu_.block().start;
  if (is_programs(here)) {
    return name_at(here);
  }
  // Each frame starts with the address of its caller's, and then where that callee returns to.
  std::uint32_t caller = cpu_.link_register() - instruction_bytes;
  for (std::uint32_t frame = cpu_.general(Cpu::stack_pointer);
       !is_programs(caller) && space_.can_read(frame, 4);) {
    const auto outer = load<std::uint32_t>(frame);
    if (outer <= frame || !space_.can_read(outer, 8)) {
      break;
    }
    caller = load<std::uint32_t>(outer + 4) - instruction_bytes;
    frame = outer;
  }
  return is_programs(caller) ? fmt::format("{}, called from {}", name_at(here), name_at(caller))
                             : name_at(here);
}

std::span<const std::byte> EmulatedCore::readable(std::uint32_t address, std::uint64_t bytes) {
  if (!space_.can_read(address, bytes)) {
    bad_address(address);
  }
  return {space_.on_host(address), bytes};
}

std::span<std::byte> EmulatedCore::writable(std::uint32_t address, std::uint64_t bytes) {
  if (!space_.can_write(address, bytes)) {
    bad_address(address);
  }
  return {space_.on_host(address), bytes};
}

const char* EmulatedCore::text_at(std::uint32_t address) {
  for (std::uint32_t next = address; load<char>(next) != '\0'; ++next) {
  }
  return reinterpret_cast<const char*>(space_.on_host(address));
}

hal::Waiting EmulatedCore::note_at(std::uint32_t address) {
  const auto note = load<hal::abi::WaitingNote>(address);
  // A rank that polls gives the same constant name every time.
  const bool checked = note.call == checked_call_name_ && executable().code().holds(note.call);
  checked_call_name_ = note.call;
  return {checked ? reinterpret_cast<const char*>(space_.on_host(note.call)) : text_at(note.call),
          hal::Waiting::For{note.what}, note.peer, note.tag};
}

void* EmulatedCore::take_memory(std::size_t bytes) {
  const auto extent = space_.take(bytes, hal::allocation_alignment);
  return extent ? space_.on_host(extent->start) : nullptr;
}

void EmulatedCore::give_back_memory(void* memory, std::size_t bytes) {
  const std::uint32_t start = space_.address_of(memory);
  const std::uint64_t taken =
      rounded_up(std::max<std::size_t>(bytes, 1), hal::allocation_alignment);
  space_.give_back({start, static_cast<std::uint32_t>(start + taken)});
}

bool EmulatedCore::copy_for_dma(Access access, std::uint64_t address, void* to, const void* from,
                                std::size_t bytes) {
  if (access == Access::read ? !space_.can_read(address, bytes)
                             : !space_.can_write(address, bytes)) {
    return false;
  }
  std::memcpy(to, from, bytes);
  return true;
}

}  // namespace toroid::sim::ppc
