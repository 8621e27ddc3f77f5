// The host CPU back end: a rank runs as native code, and a bus address is a host address.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hosted/crash_guard.hpp"
#include "hosted/host_program.hpp"
#include "kernel/kernel_core.hpp"

namespace toroid::sim {

class HostCore final : public KernelCore, CrashSite {
 public:
  HostCore(const Seat& seat, const HostProgram& program, const Image& image);

 private:
  void resume(Tick now) override;
  void run_program() override;
  void* take_memory(std::size_t bytes) override;
  void give_back_memory(void* memory, std::size_t /*bytes*/) override { blocks_.erase(memory); }
  bool copy_for_dma(Access access, std::uint64_t address, void* to, const void* from,
                    std::size_t bytes) override;

  void crashed(const Crash& crash) override;
  void sanitizer_stopped() override;
  [[nodiscard]] std::string describe(const Crash& crash) const;

  const HostProgram& program_;
  Image image_;
  std::vector<std::string> arguments_;
  std::vector<char*> argv_;
  std::map<void*, std::unique_ptr<void, void (*)(void*)>> blocks_;  // by their aligned addresses
  std::optional<Crash> crash_;
};

}  // namespace toroid::sim
