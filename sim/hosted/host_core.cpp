#include "hosted/host_core.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace toroid::sim {
namespace {

// A rank that spins on memory sees a change late by at most a sixteenth of the time that it has
// spun, within these bounds. One that can be interrupted keeps to the shortest.
constexpr std::uint64_t shortest_slice = 4 * hal::cycles_per_tick;
constexpr std::uint64_t longest_slice = 4096 * hal::cycles_per_tick;
constexpr std::uint64_t slices_per_spin = 16;

/// A program that runs more of its own basic blocks than this between two polls is computing.
constexpr std::uint64_t most_blocks_in_a_spin = 24;

std::string formatted(const char* format, std::va_list arguments) {
  std::array<char, 512> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  return text.data();
}

}  // namespace

HostCore::HostCore(const Seat& seat, const HostProgram& program, const Image& image)
    : Core{seat},
      fiber_{std::size_t{seat.machine.stack_kib} << 10, [this] { run_program(); }},
      program_{program},
      image_{image},
      arguments_{program.command()},
      memory_{seat.machine} {
  registers_.kernel = this;
}

void HostCore::run_program() {
  for (std::string& argument : arguments_) {
    argv_.push_back(argument.data());
  }
  argv_.push_back(nullptr);
  image_.details.argc = static_cast<int>(arguments_.size());
  image_.details.argv = argv_.data();
  image_.start(image_.details);
}

void HostCore::resume(Tick now) {
  machine_time_ = now;
  {
    const CrashGuard guard{*this};
    hal::host_rank = registers_;
    fiber_.resume();
    registers_ = hal::host_rank;
  }
  if (crash_) {
    fail(describe(*crash_), 128 + crash_->signal);
  }
}

void HostCore::set_clock(std::uint64_t cycles) {
  const std::uint64_t slice =
      std::clamp((cycles - last_synchronised_) / slices_per_spin, shortest_slice,
                 interrupt_handler_ != nullptr ? shortest_slice : longest_slice);
  deadline_ = cycles + slice;
  hal::host_rank.budget = static_cast<std::int64_t>(slice);
}

void HostCore::wait_for_machine() {
  if (own_tick() > machine_time_) {
    resume_at(own_tick());
    fiber_.suspend();
  }
}

void HostCore::wait_to_be_resumed() {
  fiber_.suspend();
  last_synchronised_ = std::max(clock(), count_of(machine_time_) * hal::cycles_per_tick);
  set_clock(last_synchronised_);
}

void HostCore::synchronise() {
  wait_for_machine();
  last_synchronised_ = clock();
  set_clock(last_synchronised_);
}

void HostCore::budget_spent() {
  wait_for_machine();
  set_clock(clock());
  take_interrupts();
}

void HostCore::take_interrupts() {
  if (interrupt_handler_ == nullptr || hal::host_rank.interrupts_masked) {
    return;
  }
  for (synchronise(); interrupt_raised() && interrupt_handler_ != nullptr; synchronise()) {
    const int program_errno = errno;
    hal::host_rank.interrupts_masked = true;
    spend(hal::cost::interrupt_entry);
    interrupt_handler_();
    spend(hal::cost::interrupt_return);
    hal::host_rank.interrupts_masked = false;
    errno = program_errno;
  }
}

std::uint32_t HostCore::read(hal::RegisterAddress address) {
  synchronise();
  access_register(address, false, 0);
  spend(hal::cycles_per_tick);
  wait_to_be_resumed();
  return last_read();
}

void HostCore::write(hal::RegisterAddress address, std::uint32_t value) {
  synchronise();
  access_register(address, true, value);
  spend(hal::cycles_per_tick);
}

std::uint64_t HostCore::cycles() {
  // A rank that watches the clock may be waiting for a time, and not for a message.
  note_work(own_tick());
  return clock();
}

void HostCore::sleep(std::uint64_t cycles) {
  const std::uint64_t end = clock() + cycles;
  const Tick last_tick{end / hal::cycles_per_tick};
  for (take_interrupts(); machine_time_ < last_tick; take_interrupts()) {
    doze_until(last_tick);
    wait_to_be_resumed();
  }
  set_clock(std::max(clock(), end));
}

void HostCore::wait_for_event(const hal::Waiting& note) {
  synchronise();
  if (!take_event_or_sleep(note, machine_time_)) {
    wait_to_be_resumed();
  }
}

void HostCore::polled_in_vain(const hal::Waiting& note) {
  const std::uint64_t blocks = hal::host_rank.program_blocks;
  if (blocks - std::exchange(blocks_at_last_poll_, blocks) > most_blocks_in_a_spin) {
    note_work(own_tick());
  }
  note_vain_poll(note, own_tick());
}

void HostCore::pin(const void* memory, std::size_t bytes) {
  spend(seat().machine.paging.cycles_to_pin(bytes));
  memory_.pin(memory, bytes);
}

void HostCore::unpin(const void* memory, std::size_t bytes) {
  synchronise();
  memory_.unpin(memory, bytes);
  spend(seat().machine.paging.cycles_to_pin(bytes) / 2);
}

void HostCore::unmapped(const void* memory, std::size_t bytes) {
  if (unmap_handler_ != nullptr) {
    synchronise();
    memory_.drop_pins(memory, bytes);
    const bool was_masked = std::exchange(hal::host_rank.interrupts_masked, true);
    unmap_handler_(memory, bytes);
    hal::host_rank.interrupts_masked = was_masked;
  }
}

void* HostCore::allocate(std::size_t bytes) {
  void* const memory = memory_.allocate(bytes);
  if (memory == nullptr) {
    fail(
        fmt::format("out of memory: the firmware holds {} bytes and needs {} more, and "
                    "kernel.firmware_heap_kib is {}",
                    memory_.in_use(), bytes, seat().machine.firmware_heap_kib));
    fiber_.suspend();
  }
  return memory;
}

void HostCore::release(void* memory, std::size_t /*bytes*/) { memory_.release(memory); }

void HostCore::print(int descriptor, const char* text, std::size_t bytes) {
  console().write(descriptor == STDOUT_FILENO ? Stream::output : Stream::error, {text, bytes});
}

void HostCore::log(const char* format, std::va_list arguments) {
  console().write(Stream::error, formatted(format, arguments));
}

void HostCore::exit(int status) {
  wait_for_machine();
  note_exit(status, machine_time_);
  fiber_.suspend();
}

void HostCore::abort_job(int status, const char* format, std::va_list arguments) {
  wait_for_machine();
  fail(formatted(format, arguments), status);
  fiber_.suspend();
}

void HostCore::read_memory(std::uint64_t address, std::span<std::byte> into) {
  if (!memory_.admits(address, into.size()) ||
      !try_copy(*this, into.data(), memory_.as_dma_sees(address), into.size())) {
    refuse_dma("read", address, into.size());
  }
}

void HostCore::write_memory(std::uint64_t address, std::span<const std::byte> from) {
  if (!memory_.admits(address, from.size()) ||
      !try_copy(*this, pointer_to(address), from.data(), from.size())) {
    refuse_dma("write", address, from.size());
  } else {
    memory_.note_dma_write(address, from);
  }
}

void HostCore::refuse_dma(std::string_view access, std::uint64_t address, std::size_t bytes) {
  const char* const why = memory_.admits(address, bytes) ? "the rank has no such memory"
                                                         : "that memory is not registered";
  fail(fmt::format("a DMA {} of {} bytes at {:#x} is out of bounds: {}", access, bytes, address,
                   why));
}

void HostCore::crashed(const Crash& crash) {
  crash_ = crash;
  fiber_.suspend();
}

void HostCore::sanitizer_stopped() {
  fmt::print(stderr, "toroid: rank {}: stopped by the sanitizer\n", torus::index_of(rank()));
}

std::string HostCore::describe(const Crash& crash) const {
  std::string text =
      fmt::format("{} (SIG{})", sigdescr_np(crash.signal), sigabbrev_np(crash.signal));
  if (crash.signal == SIGSEGV && fiber_.is_in_guard(crash.address)) {
    text = fmt::format("stack overflow (kernel.stack_kib is {})", seat().machine.stack_kib);
  } else if (crash.signal == SIGSEGV || crash.signal == SIGBUS) {
    text += fmt::format(" at address {:#x}", crash.address);
  }
  for (void* const frame : crash.frames) {
    // A return address is just past the call, which may be the last thing in its function.
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(frame) - 1 - image_.base;
    const auto function =
        offset < program_.file().image_bytes() ? program_.file().function_at(offset) : std::nullopt;
    if (function && !function->starts_with("__")) {
      return fmt::format("{} in {}", text, *function);
    }
  }
  return text;
}

}  // namespace toroid::sim
