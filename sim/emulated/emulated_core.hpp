// The emulated CPU back end: a rank's fiber runs a PowerPC core, and gives its traps and device
// accesses to the kernel that host ranks use. This is the part that every kind of binary needs.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "emulated/cpu/address_space.hpp"
#include "emulated/program/byte_order.hpp"
#include "emulated/program/call_watch.hpp"
#include "emulated/program/profile.hpp"
#include "kernel/kernel_core.hpp"

namespace toroid::sim::ppc {

/// What a core is to run.
struct Load {
  const Executable& executable;
  int image_file;
  const std::vector<std::string>& command;
  Profile* profile;            ///< Null if none is kept.
  const Landmarks* landmarks;  ///< Null if the rank has no observer.
};

class EmulatedCore : public KernelCore, protected Bus {
 protected:
  EmulatedCore(const Seat& seat, const Load& load, std::uint32_t preemptible_below);

  /// The core has stopped between two blocks, and may take an interrupt.
  virtual void end_slice() = 0;

  /// Carries out an instruction that only one kind of binary may use. False if this one may not.
  virtual bool carry_out(Instruction instruction) = 0;

  /// Runs the core until it next stops, and deals with the reason.
  void step();

  /// Writes it, with the arguments and environment to which it points.
  hal::abi::BootBlock write_boot_block(Extent heap = {});

  std::uint32_t load_device(std::uint32_t address) override;
  void store_device(std::uint32_t address, std::uint32_t value) override;
  void bad_address(std::uint32_t address) final;

  /// Ends the job, and says where the core was.
  [[noreturn]] void crash(std::string_view cause, int status = 1);

  // The rank's memory. A bad address is its crash.
  [[nodiscard]] std::span<const std::byte> readable(std::uint32_t address, std::uint64_t bytes);
  [[nodiscard]] std::span<std::byte> writable(std::uint32_t address, std::uint64_t bytes);
  [[nodiscard]] const char* text_at(std::uint32_t address);
  [[nodiscard]] hal::Waiting note_at(std::uint32_t address);

  template <typename Value>
  [[nodiscard]] Value load(std::uint32_t address) {
    Value value;
    std::memcpy(&value, readable(address, sizeof value).data(), sizeof value);
    return swapped(value);
  }

  template <typename Value>
  void store(std::uint32_t address, Value value) {
    value = swapped(value);
    std::memcpy(writable(address, sizeof value).data(), &value, sizeof value);
  }

  [[nodiscard]] const Executable& executable() const { return load_.executable; }
  [[nodiscard]] Cpu& cpu() { return cpu_; }
  [[nodiscard]] AddressSpace& space() { return space_; }

 private:
  void run_program() final;
  void* take_memory(std::size_t bytes) final;
  void give_back_memory(void* memory, std::size_t bytes) final;
  bool copy_for_dma(Access access, std::uint64_t address, void* to, const void* from,
                    std::size_t bytes) final;
  void make_memory_current() final { synchronise(); }
  void note_block(Extent block) final;

  void serve_trap();
  [[nodiscard]] hal::RegisterAddress register_at(std::uint32_t address);
  [[nodiscard]] std::string place_text();

  Load load_;
  Cpu cpu_;
  AddressSpace space_;
  std::optional<CallWatch> calls_;
  hal::Line gathered_{};
  std::uint32_t checked_call_name_ = 0;
};

}  // namespace toroid::sim::ppc
