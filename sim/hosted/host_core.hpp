// The host CPU back end: a rank runs as native code on a fiber, and this is its core and kernel.
//
// A rank keeps its own clock, and may run ahead of the machine while it only computes. It waits for
// the machine before it looks at the hardware. How far it runs ahead depends only on its own past,
// so results are the same whatever else the host is doing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hosted/crash_guard.hpp"
#include "hosted/fiber.hpp"
#include "hosted/host_program.hpp"
#include "hosted/rank_memory.hpp"

namespace toroid::sim {

class HostCore final : public Core, hal::HostKernel, CrashSite {
 public:
  HostCore(const Seat& seat, const HostProgram& program, const Image& image);

  void read_memory(std::uint64_t address, std::span<std::byte> into) override;
  void write_memory(std::uint64_t address, std::span<const std::byte> from) override;
  [[nodiscard]] std::uint64_t peak_firmware_bytes() const override { return memory_.peak(); }

 private:
  void resume(Tick now) override;

  std::uint32_t read(hal::RegisterAddress address) override;
  void write(hal::RegisterAddress address, std::uint32_t value) override;
  void write_barrier() override { memory_.publish_stores(); }
  void synchronise() override;
  void budget_spent() override;
  std::uint64_t cycles() override;
  void sleep(std::uint64_t cycles) override;
  void wait_for_event(const hal::Waiting& note) override;
  void polled_in_vain(const hal::Waiting& note) override;
  void set_interrupt_handler(hal::InterruptHandler handler) override {
    interrupt_handler_ = handler;
  }
  void take_interrupts() override;
  void pin(const void* memory, std::size_t bytes) override;
  void unpin(const void* memory, std::size_t bytes) override;
  void set_unmap_handler(hal::UnmapHandler handler) override { unmap_handler_ = handler; }
  void unmapped(const void* memory, std::size_t bytes) override;
  const hal::Personality& personality() override { return seat().personality; }
  void* allocate(std::size_t bytes) override;
  void release(void* memory, std::size_t bytes) override;
  void print(int descriptor, const char* text, std::size_t bytes) override;
  void log(const char* format, std::va_list arguments) override;
  void exit(int status) override;
  void abort_job(int status, const char* format, std::va_list arguments) override;

  void crashed(const Crash& crash) override;
  void sanitizer_stopped() override;
  [[nodiscard]] std::string describe(const Crash& crash) const;

  void run_program();
  void refuse_dma(std::string_view access, std::uint64_t address, std::size_t bytes);
  [[nodiscard]] std::uint64_t clock() const {
    return deadline_ - static_cast<std::uint64_t>(hal::host_rank.budget);
  }
  [[nodiscard]] Tick own_tick() const { return Tick{clock() / hal::cycles_per_tick}; }
  void set_clock(std::uint64_t cycles);
  void spend(std::uint64_t cycles) { set_clock(clock() + cycles); }
  void wait_for_machine();
  void wait_to_be_resumed();

  Tick machine_time_{};
  std::uint64_t deadline_ = 0;  // the clock when the budget reaches 0
  std::uint64_t last_synchronised_ = 0;
  std::uint64_t blocks_at_last_poll_ = 0;
  hal::HostRank registers_{};
  hal::InterruptHandler interrupt_handler_ = nullptr;
  hal::UnmapHandler unmap_handler_ = nullptr;
  Fiber fiber_;

  const HostProgram& program_;
  Image image_;
  std::vector<std::string> arguments_;
  std::vector<char*> argv_;
  RankMemory memory_;
  std::optional<Crash> crash_;
};

}  // namespace toroid::sim
