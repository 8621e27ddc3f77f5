#include "kernel/kernel_core.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "observe/rank_observer.hpp"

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

KernelCore::KernelCore(const Seat& seat, std::size_t fiber_stack_bytes)
    : Core{seat},
      fiber_{fiber_stack_bytes, seat.personality.rank, [this] { run_program(); }},
      memory_{seat.machine} {
  registers_.kernel = this;
  slowdown_ = seat.machine.faults.slowdown_of(
      torus::Shape{seat.personality.size}.coordinates_of(seat.node), seat.core);
}

void KernelCore::resume(Tick now) {
  machine_time_ = now;
  hal::host_rank = registers_;
  fiber_.resume();
  registers_ = hal::host_rank;
}

void KernelCore::set_clock(std::uint64_t cycles) {
  const std::uint64_t slice =
      std::clamp((cycles - last_synchronised_) / slices_per_spin, shortest_slice,
                 interruptible_ ? shortest_slice : longest_slice);
  pace_ = cycles / hal::cycles_per_tick < count_of(slowdown_.start) ? 1 : slowdown_.factor;
  deadline_ = cycles + slice * pace_;
  hal::host_rank.budget = static_cast<std::int64_t>(slice);
}

void KernelCore::wait_for_machine() {
  if (own_tick() > machine_time_) {
    resume_at(own_tick());
    fiber_.suspend();
  }
}

void KernelCore::wait_to_be_resumed() {
  fiber_.suspend();
  last_synchronised_ = std::max(clock(), count_of(machine_time_) * hal::cycles_per_tick);
  set_clock(last_synchronised_);
}

void KernelCore::catch_up() {
  wait_for_machine();
  last_synchronised_ = clock();
  set_clock(last_synchronised_);
}

void KernelCore::synchronise() {
  catch_up();
  if (seat().observer != nullptr) {
    seat().observer->looked_for_packet(clock());
  }
}

void KernelCore::note(hal::QueueChange change) {
  if (seat().observer != nullptr) {
    seat().observer->note(change);
  }
}

void KernelCore::call_begins(const char* name) {
  if (seat().observer != nullptr) {
    seat().observer->enter_call(name, clock());
  }
}

void KernelCore::call_ends() {
  if (seat().observer != nullptr) {
    seat().observer->leave_call(clock());
  }
}

void KernelCore::begin_slice() {
  wait_for_machine();
  set_clock(clock());
}

void KernelCore::budget_spent() {
  begin_slice();
  take_interrupts();
}

void KernelCore::set_interrupt_handler(hal::InterruptHandler handler) {
  interrupt_handler_ = handler;
  set_interruptible(handler != nullptr);
}

void KernelCore::take_interrupts() {
  if (interrupt_handler_ == nullptr || hal::host_rank.interrupts_masked) {
    return;
  }
  for (catch_up(); interrupt_raised() && interrupt_handler_ != nullptr; catch_up()) {
    const int program_errno = errno;
    hal::host_rank.interrupts_masked = true;
    call_begins("interrupt");
    spend(hal::cost::interrupt_entry);
    interrupt_handler_();
    spend(hal::cost::interrupt_return);
    call_ends();
    hal::host_rank.interrupts_masked = false;
    errno = program_errno;
  }
}

void KernelCore::wait_for_bus() {
  if (clock() < bus_free_) {
    set_clock(bus_free_);
  }
  catch_up();
}

const hal::Line& KernelCore::read_line(hal::RegisterAddress window) {
  wait_for_bus();
  access_window(window, false, {});
  fiber_.suspend();
  set_clock(std::max(clock(), (count_of(machine_time_) - 1) * hal::cycles_per_tick));
  bus_free_ = clock() + hal::cycles_per_tick;
  return last_line();
}

void KernelCore::write_line(hal::RegisterAddress window, const hal::Line& line) {
  wait_for_bus();
  access_window(window, true, line);
  bus_free_ = clock() + hal::cycles_per_tick;
}

void KernelCore::read_lines(hal::RegisterAddress window, void* to, std::uint32_t lines) {
  spend(hal::cost::copy_call);
  for (std::size_t index = 0; index < lines; ++index) {
    std::memcpy(static_cast<std::byte*>(to) + index * sizeof(hal::Line), read_line(window).data(),
                sizeof(hal::Line));
    spend(hal::cost::line);
  }
}

void KernelCore::write_lines(hal::RegisterAddress window, const void* from, std::uint32_t lines) {
  spend(hal::cost::copy_call);
  for (std::size_t index = 0; index < lines; ++index) {
    hal::Line line{};
    std::memcpy(line.data(), static_cast<const std::byte*>(from) + index * sizeof line,
                sizeof line);
    spend(hal::cost::line);
    write_line(window, line);
  }
}

std::uint32_t KernelCore::read(hal::RegisterAddress address) {
  wait_for_bus();
  access_register(address, false, 0);
  spend(hal::cycles_per_tick);
  wait_to_be_resumed();
  return last_read();
}

void KernelCore::write(hal::RegisterAddress address, std::uint32_t value) {
  wait_for_bus();
  access_register(address, true, value);
  spend(hal::cycles_per_tick);
}

std::uint64_t KernelCore::cycles() {
  // A rank that watches the clock may be waiting for a time, and not for a message.
  note_work(own_tick());
  return clock();
}

void KernelCore::sleep(std::uint64_t cycles) {
  const std::uint64_t end = clock() + cycles;
  const Tick last_tick{end / hal::cycles_per_tick};
  for (take_interrupts(); machine_time_ < last_tick; take_interrupts()) {
    doze_until(last_tick);
    wait_to_be_resumed();
  }
  set_clock(std::max(clock(), end));
}

void KernelCore::wait_for_event(const hal::Waiting& note) {
  catch_up();
  if (take_event_or_sleep(note, machine_time_)) {
    return;
  }
  if (seat().observer != nullptr) {
    seat().observer->falls_asleep(note, clock());
  }
  wait_to_be_resumed();
  if (seat().observer != nullptr) {
    seat().observer->wakes(clock());
  }
}

void KernelCore::polled_in_vain(const hal::Waiting& note) {
  const std::uint64_t blocks = hal::host_rank.program_blocks;
  const bool spinning =
      blocks - std::exchange(blocks_at_last_poll_, blocks) <= most_blocks_in_a_spin;
  if (!spinning) {
    note_work(own_tick());
  }
  if (seat().observer != nullptr) {
    seat().observer->polled_in_vain(note, spinning, clock());
  }
  note_vain_poll(note, own_tick());
}

void KernelCore::pin(const void* memory, std::size_t bytes) {
  spend(seat().machine.paging.cycles_to_pin(bytes));
  memory_.pin(memory, bytes);
}

void KernelCore::unpin(const void* memory, std::size_t bytes) {
  catch_up();
  memory_.unpin(memory, bytes);
  spend(seat().machine.paging.cycles_to_pin(bytes) / 2);
}

void KernelCore::drop_pins(const void* memory, std::size_t bytes) {
  catch_up();
  memory_.drop_pins(memory, bytes);
}

void KernelCore::unmapped(const void* memory, std::size_t bytes) {
  if (unmap_handler_ != nullptr) {
    drop_pins(memory, bytes);
    const bool was_masked = std::exchange(hal::host_rank.interrupts_masked, true);
    unmap_handler_(memory, bytes);
    hal::host_rank.interrupts_masked = was_masked;
  }
}

void* KernelCore::allocate(std::size_t bytes) {
  void* const memory = memory_.has_room_for(bytes) ? take_memory(bytes) : nullptr;
  if (memory == nullptr) {
    stop_job(
        fmt::format("out of memory: the firmware holds {} bytes and needs {} more, and "
                    "kernel.firmware_heap_kib is {}",
                    memory_.in_use(), bytes, seat().machine.firmware_heap_kib));
  }
  memory_.add_block(memory, bytes);
  return memory;
}

void KernelCore::release(void* memory, std::size_t /*bytes*/) {
  give_back_memory(memory, memory_.remove_block(memory));
}

void KernelCore::print(int descriptor, const char* text, std::size_t bytes) {
  console().write(descriptor == STDOUT_FILENO ? Stream::output : Stream::error, {text, bytes});
}

void KernelCore::log(const char* format, std::va_list arguments) {
  console().write(Stream::error, formatted(format, arguments));
}

void KernelCore::exit(int status) {
  wait_for_machine();
  if (seat().observer != nullptr) {
    seat().observer->exits(clock());
  }
  note_exit(status, machine_time_);
  fiber_.suspend();
}

void KernelCore::abort_job(int status, const char* format, std::va_list arguments) {
  stop_job(formatted(format, arguments), status);
}

void KernelCore::stop_job(std::string cause, int status) {
  wait_for_machine();
  fail(std::move(cause), status);
  fiber_.suspend();
  std::abort();
}

void KernelCore::read_memory(std::uint64_t address, std::span<std::byte> into) {
  const std::uint64_t on_host = origin_ + address;
  if (!memory_.admits(on_host, into.size()) ||
      !copy_for_dma(Access::read, address, into.data(), memory_.as_dma_sees(on_host),
                    into.size())) {
    refuse_dma("read", address, into.size());
  }
}

void KernelCore::write_memory(std::uint64_t address, std::span<const std::byte> from) {
  const std::uint64_t on_host = origin_ + address;
  if (!memory_.admits(on_host, from.size()) ||
      !copy_for_dma(Access::write, address, pointer_to(on_host), from.data(), from.size())) {
    refuse_dma("write", address, from.size());
  } else {
    memory_.note_dma_write(on_host, from);
  }
}

void KernelCore::refuse_dma(std::string_view access, std::uint64_t address, std::size_t bytes) {
  const char* const why = memory_.admits(origin_ + address, bytes)
                              ? "the rank has no such memory"
                              : "that memory is not registered";
  fail(fmt::format("a DMA {} of {} bytes at {:#x} is out of bounds: {}", access, bytes, address,
                   why));
}

std::string KernelCore::signal_text(int signal) {
  return fmt::format("{} (SIG{})", sigdescr_np(signal), sigabbrev_np(signal));
}

std::string KernelCore::stack_overflow_text() const {
  return fmt::format("stack overflow (kernel.stack_kib is {})", seat().machine.stack_kib);
}

}  // namespace toroid::sim
