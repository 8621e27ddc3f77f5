// A core's clock and its kernel's services, which every CPU back end shares. The rank runs on a
// fiber, and spends the cycles in hal::host_rank.
//
// A rank keeps its own clock, and may run ahead of the machine while it only computes. It waits for
// the machine before it looks at the hardware. How far it runs ahead depends only on its own past,
// so results are the same whatever else the host is doing.
#pragma once

#include <string>
#include <string_view>

#include "hal/host.hpp"
#include "job/core.hpp"
#include "kernel/fiber.hpp"
#include "kernel/rank_memory.hpp"

namespace toroid::sim {

class KernelCore : public Core, protected hal::HostKernel {
 public:
  void read_memory(std::uint64_t address, std::span<std::byte> into) final;
  void write_memory(std::uint64_t address, std::span<const std::byte> from) final;
  void prefetch() const final { fiber_.prefetch(); }
  [[nodiscard]] std::uint64_t peak_firmware_bytes() const final { return memory_.peak(); }

 protected:
  KernelCore(const Seat& seat, std::size_t fiber_stack_bytes);

  /// Runs on the fiber, and never returns.
  virtual void run_program() = 0;

  /// Zeroed and aligned memory for the firmware's heap, or null.
  virtual void* take_memory(std::size_t bytes) = 0;
  virtual void give_back_memory(void* memory, std::size_t bytes) = 0;

  /// Copies for the DMA engine. False if the rank has no such memory at that bus address.
  enum class Access : std::uint8_t { read, write };
  virtual bool copy_for_dma(Access access, std::uint64_t address, void* to, const void* from,
                            std::size_t bytes) = 0;

  /// Where bus address 0 is in the host's memory.
  void set_bus_origin(const void* origin) { origin_ = reinterpret_cast<std::uintptr_t>(origin); }

  void resume(Tick now) override;

  std::uint32_t read(hal::RegisterAddress address) final;
  void write(hal::RegisterAddress address, std::uint32_t value) final;
  void read_lines(hal::RegisterAddress window, void* to, std::uint32_t lines) final;
  void write_lines(hal::RegisterAddress window, const void* from, std::uint32_t lines) final;
  void write_barrier() final { memory_.publish_stores(); }
  void synchronise() final;
  void note(hal::QueueChange change) final;
  void call_begins(const char* name) final;
  void call_ends() final;
  void budget_spent() final;
  std::uint64_t cycles() final;
  void sleep(std::uint64_t cycles) final;
  void wait_for_event(const hal::Waiting& note) final;
  void polled_in_vain(const hal::Waiting& note) final;
  void set_interrupt_handler(hal::InterruptHandler handler) final;
  void take_interrupts() final;
  void pin(const void* memory, std::size_t bytes) final;
  void unpin(const void* memory, std::size_t bytes) final;
  void set_unmap_handler(hal::UnmapHandler handler) final { unmap_handler_ = handler; }
  void unmapped(const void* memory, std::size_t bytes) final;
  const hal::Personality& personality() final { return seat().personality; }
  void* allocate(std::size_t bytes) final;
  void release(void* memory, std::size_t bytes) final;
  void print(int descriptor, const char* text, std::size_t bytes) final;
  void log(const char* format, std::va_list arguments) final;
  void exit(int status) final;
  void abort_job(int status, const char* format, std::va_list arguments) final;

  /// A line keeps the bus for a tick, while the instructions that move its words go on.
  const hal::Line& read_line(hal::RegisterAddress window);
  void write_line(hal::RegisterAddress window, const hal::Line& line);

  /// From the fiber: ends the job, and never returns.
  [[noreturn]] void stop_job(std::string cause, int status = 1);

  /// Waits until the machine has reached the rank's own time.
  void catch_up();

  /// Starts the rank's next slice of running ahead.
  void begin_slice();
  /// For a core that takes interrupts by itself, and so has no handler here.
  void set_interruptible(bool interruptible) { interruptible_ = interruptible; }
  void drop_pins(const void* memory, std::size_t bytes);

  [[nodiscard]] Fiber& fiber() { return fiber_; }
  [[nodiscard]] const Fiber& fiber() const { return fiber_; }
  [[nodiscard]] std::string stack_overflow_text() const;
  [[nodiscard]] static std::string signal_text(int signal);

  [[nodiscard]] std::uint64_t clock() const {
    return deadline_ - static_cast<std::uint64_t>(hal::host_rank.budget) * pace_;
  }

 private:
  void refuse_dma(std::string_view access, std::uint64_t address, std::size_t bytes);
  [[nodiscard]] Tick own_tick() const { return Tick{clock() / hal::cycles_per_tick}; }
  void set_clock(std::uint64_t cycles);
  void spend(std::uint64_t cycles) { set_clock(clock() + cycles); }
  void wait_for_bus();
  void wait_for_machine();
  void wait_to_be_resumed();

  Tick machine_time_{};
  std::uint64_t deadline_ = 0;  // the clock when the budget reaches 0
  std::uint64_t pace_ = 1;      // cycles of the clock for each of the budget
  Slowdown slowdown_;
  std::uint64_t last_synchronised_ = 0;
  std::uint64_t bus_free_ = 0;
  std::uint64_t blocks_at_last_poll_ = 0;
  std::uintptr_t origin_ = 0;
  hal::HostRank registers_{};
  hal::InterruptHandler interrupt_handler_ = nullptr;
  bool interruptible_ = false;
  hal::UnmapHandler unmap_handler_ = nullptr;
  Fiber fiber_;
  RankMemory memory_;
};

}  // namespace toroid::sim
