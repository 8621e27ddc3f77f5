// The host CPU back end: a rank runs as native code, and a bus address is a host address.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "hosted/crash_guard.hpp"
#include "kernel/kernel_core.hpp"

namespace toroid::sim {

class HostCore : public KernelCore, CrashSite {
 public:
  /// Of the host's memory, for the stack and firmware of a small program.
  static constexpr std::uint64_t bytes_per_rank = 80 << 10;

  explicit HostCore(const Seat& seat)
      : KernelCore{seat, std::size_t{seat.machine.stack_kib} << 10} {}

 private:
  /// The name of the program's function at that address, if it has one.
  [[nodiscard]] virtual std::optional<std::string> function_at(std::uintptr_t /*address*/) const {
    return std::nullopt;
  }

  void resume(Tick now) override;
  void* take_memory(std::size_t bytes) override;
  void give_back_memory(void* memory, std::size_t /*bytes*/) override { blocks_.erase(memory); }
  bool copy_for_dma(Access access, std::uint64_t address, void* to, const void* from,
                    std::size_t bytes) override;

  void crashed(const Crash& crash) override;
  void sanitizer_stopped() override;
  [[nodiscard]] std::string describe(const Crash& crash) const;

  std::map<void*, std::unique_ptr<void, void (*)(void*)>> blocks_;  // by their aligned addresses
  std::optional<Crash> crash_;
};

}  // namespace toroid::sim
