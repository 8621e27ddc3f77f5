// A program built by toroid-cc for the host. It is a shared object, and each rank loads a copy of
// its own, which gives it its own globals in a way that gdb and the sanitizers understand.
#pragma once

#include <string>
#include <vector>

#include "hal/host.hpp"
#include "input/elf_file.hpp"
#include "job/job.hpp"

namespace toroid::sim {

/// One rank's copy, loaded but with no constructor run. It is never unloaded.
struct Image {
  std::uintptr_t base;
  void (*start)(const hal::HostStart&);
  hal::HostStart details;
};

class HostProgram : public Program {
 public:
  /// `command` is the program and its arguments. Throws UsageError if toroid-cc did not build it.
  explicit HostProgram(std::vector<std::string> command);

  /// A sanitizer's library that must be loaded before all others and is not, or "".
  [[nodiscard]] std::string missing_preload() const;

  Needs prepare(std::uint32_t ranks) override;
  std::unique_ptr<Core> make_core(const Seat& seat) override;

  [[nodiscard]] const ElfFile& file() const { return file_; }
  [[nodiscard]] const std::vector<std::string>& command() const { return command_; }

 private:
  [[nodiscard]] Image load_copy() const;

  std::vector<std::string> command_;
  ElfFile file_;
  std::span<const char> copied_;
  std::size_t constructor_count_ = 0;
  std::size_t destructor_count_ = 0;
};

}  // namespace toroid::sim
