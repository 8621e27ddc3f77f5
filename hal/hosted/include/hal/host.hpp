// The boundary between code that runs on a host rank and the model that plays its kernel.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdint>

#include "hal/cost.hpp"
#include "hal/kernel_types.hpp"
#include "hal/map/schema.hpp"
#include "hal/personality.hpp"

namespace toroid::hal {

/// A core and its kernel. Calls run on the rank's own stack, and may let other ranks run.
class HostKernel {
 public:
  virtual std::uint32_t read(RegisterAddress address) = 0;
  virtual void write(RegisterAddress address, std::uint32_t value) = 0;
  virtual void read_lines(RegisterAddress window, void* to, std::uint32_t lines) = 0;
  virtual void write_lines(RegisterAddress window, const void* from, std::uint32_t lines) = 0;

  virtual void write_barrier() = 0;

  /// Lets the hardware catch up with this rank, which may have run ahead.
  virtual void synchronise() = 0;
  virtual void budget_spent() = 0;
  virtual std::uint64_t cycles() = 0;
  virtual void sleep(std::uint64_t cycles) = 0;

  virtual void wait_for_event(const Waiting& note) = 0;
  virtual void polled_in_vain(const Waiting& note) = 0;

  virtual void set_interrupt_handler(InterruptHandler handler) = 0;
  virtual void take_interrupts() = 0;

  virtual void pin(const void* memory, std::size_t bytes) = 0;
  virtual void unpin(const void* memory, std::size_t bytes) = 0;
  virtual void set_unmap_handler(UnmapHandler handler) = 0;
  virtual void unmapped(const void* memory, std::size_t bytes) = 0;

  virtual const Personality& personality() = 0;
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory, std::size_t bytes) = 0;
  virtual void print(int descriptor, const char* text, std::size_t bytes) = 0;
  virtual void log(const char* format, std::va_list arguments) = 0;
  virtual void exit(int status) = 0;
  virtual void abort_job(int status, const char* format, std::va_list arguments) = 0;

  // For an observer. These take no simulated time. With a body here, `note` would: GCC would
  // add a branch to inline it.
  virtual void note(QueueChange change) = 0;
  virtual void call_begins(const char* /*name*/) {}
  virtual void call_ends() {}

 protected:
  ~HostKernel() = default;
};

/// The running rank's part of a host thread. The kernel swaps it when it changes rank.
struct HostRank {
  std::int64_t budget;  ///< Cycles until the kernel wants to run again.
  std::uint64_t program_blocks;
  HostKernel* kernel;
  void* state;
  bool interrupts_masked;
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local HostRank host_rank;

/// What a program's start-up code is given. The loader holds its constructors back, so that they
/// run on the rank and in simulated time.
struct HostStart {
  using Constructor = void (*)(int, char**, char**);
  using Destructor = void (*)();

  int argc;
  char** argv;
  const Constructor* constructors;
  std::size_t constructor_count;
  const Destructor* destructors;
  std::size_t destructor_count;
};

}  // namespace toroid::hal

/// The only symbol that a program exports. Its number changes whenever this file's layout does.
extern "C" [[noreturn]] void toroid_rank_start_1(const toroid::hal::HostStart& start);
