// A static PowerPC binary, checked and laid out once for all of its ranks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "emulated/program/instruction.hpp"
#include "hal/abi.hpp"
#include "input/elf_file.hpp"

namespace toroid::sim::ppc {

inline constexpr std::uint32_t page_bytes = 4096;

[[nodiscard]] constexpr std::uint64_t rounded_up(std::uint64_t bytes, std::uint64_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// Addresses on the target, from `start` up to but not including `end`.
struct Extent {
  std::uint32_t start = 0;
  std::uint32_t end = 0;

  [[nodiscard]] constexpr std::uint32_t bytes() const { return end - start; }
  [[nodiscard]] constexpr bool holds(std::uint64_t address, std::uint64_t count = 1) const {
    return address >= start && address + count <= end;
  }
};

struct Function {
  Extent code;
  std::string symbol;
};

class Executable {
 public:
  /// Throws UsageError if the file is damaged, or toroid-cc did not build it.
  explicit Executable(const ElfFile& file);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] hal::abi::Kind kind() const { return label_.kind; }
  [[nodiscard]] const Elf32_Ehdr& header() const { return header_; }

  // Whole pages. Constants lie with the code.
  [[nodiscard]] Extent code() const { return code_; }
  [[nodiscard]] Extent data() const { return data_; }

  /// Memory from the start of the code to the last byte that is not zero. Each instruction that
  /// must trap, and would not by itself, is replaced by an illegal one.
  [[nodiscard]] std::vector<char> image(bool trap_write_barriers) const;

  /// Below this lies the program's own code; above it, the firmware's and libc's.
  [[nodiscard]] std::uint32_t library_text() const { return label_.library_text; }

  /// As the file has it. `address` must be in `code()`.
  [[nodiscard]] Instruction instruction_at(std::uint32_t address) const;

  /// What a straight run of code counts as.
  [[nodiscard]] std::uint32_t instructions_in(Extent run) const {
    return weight_before_[(run.end - code_.start) / instruction_bytes] -
           weight_before_[(run.start - code_.start) / instruction_bytes];
  }

  /// The part of a straight run that follows its first `hal::poll`, if it has one.
  [[nodiscard]] std::optional<Extent> after_poll(Extent run) const {
    const std::uint32_t poll = next_poll_[(run.start - code_.start) / instruction_bytes];
    return poll < run.end ? std::optional{Extent{poll + instruction_bytes, run.end}} : std::nullopt;
  }

  /// The first instruction at or after `address` that the HAL lists as one, or the end of the code.
  [[nodiscard]] std::uint32_t next_device_access(std::uint32_t address) const {
    return *std::ranges::lower_bound(device_accesses_, address);
  }

  /// In order of address. A stripped file has none.
  [[nodiscard]] std::span<const Function> functions() const { return functions_; }
  [[nodiscard]] const Function* function_at(std::uint32_t address) const;

 private:
  void read_label(const ElfFile& file, std::span<const Elf32_Shdr> sections);
  void read_segments(const ElfFile& file);
  void read_device_accesses(const ElfFile& file, std::span<const Elf32_Shdr> sections);
  void read_functions(const ElfFile& file, std::span<const Elf32_Shdr> sections);

  std::string path_;
  Elf32_Ehdr header_;
  hal::abi::Label<std::uint32_t> label_{};
  Extent code_;
  Extent data_;
  std::vector<char> image_;
  std::vector<Extent> instruction_sections_;
  std::vector<std::uint32_t> weight_before_;
  std::vector<std::uint32_t> next_poll_;
  std::vector<std::uint32_t> device_accesses_;
  std::vector<Function> functions_;
};

}  // namespace toroid::sim::ppc
