// Runs a program that is linked with libc, and plays its compute-node kernel: one process of one
// thread, with no signals. Each source file here serves one family of system calls.
#pragma once

#include <array>
#include <map>
#include <string_view>

#include "emulated/emulated_core.hpp"
#include "emulated/kernel/descriptors.hpp"

namespace toroid::sim::ppc {

class LibcCore final : public EmulatedCore {
 public:
  LibcCore(const Seat& seat, const Load& load);

 private:
  using Arguments = std::array<std::uint32_t, 6>;
  /// As Linux's: an error is its number, negated.
  using Result = std::int64_t;
  using Server = Result (*)(LibcCore& core, const Arguments& arguments);
  using Servers = std::map<std::string_view, Server>;

  static Servers file_calls();
  static Servers memory_calls();
  static Servers process_calls();
  static Servers time_calls();

  void end_slice() override;
  bool carry_out(Instruction instruction) override;

  void push_start_frame(const hal::abi::BootBlock& boot);
  void serve_linux_call(std::uint32_t number);
  bool serve_firmware_call(hal::abi::Call call, std::uint32_t first, std::uint32_t second);
  void read_interrupt_mask();
  void run_interrupt();

  Result read_file(std::uint32_t descriptor, std::uint32_t buffer, std::uint32_t bytes);
  Result write_file(std::uint32_t descriptor, std::uint32_t buffer, std::uint32_t bytes);
  Result open_file(int folder, std::uint32_t path, std::uint32_t flags, std::uint32_t mode);
  Result move_break(std::uint32_t wanted);
  Result map_memory(const Arguments& arguments);
  template <typename Field>
  Result sleep_on(const Arguments& arguments);
  [[nodiscard]] std::int64_t nanoseconds_on(std::uint32_t clock);

  Descriptors descriptors_;
  std::uint32_t break_;
  std::uint32_t interrupt_entry_ = 0;
  std::uint32_t interrupt_mask_ = 0;
  bool in_interrupt_ = false;
};

}  // namespace toroid::sim::ppc
