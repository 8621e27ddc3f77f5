// Reads the parts of a 64-bit ELF shared object that the loader needs. A file that is cut short or
// damaged gives a UsageError, never a stray read.
#pragma once

#include <elf.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace toroid::sim {

class ElfFile {
 public:
  explicit ElfFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::span<const char> bytes() const { return bytes_; }

  [[nodiscard]] bool is_shared_object() const;
  [[nodiscard]] bool exports(std::string_view symbol) const;
  [[nodiscard]] std::vector<std::string> needed_libraries() const;

  /// From the load address to the end of the last segment.
  [[nodiscard]] std::uint64_t image_bytes() const;

  /// The value of an entry of the dynamic section, or 0.
  [[nodiscard]] std::uint64_t dynamic_value(std::int64_t tag) const;
  void clear_dynamic_value(std::int64_t tag);

  /// The function at that distance from the load address, demangled.
  [[nodiscard]] std::optional<std::string> function_at(std::uint64_t offset) const;

 private:
  template <typename Entry>
  [[nodiscard]] std::vector<Entry> table(std::uint64_t offset, std::uint64_t count) const;
  template <typename Entry>
  [[nodiscard]] std::vector<Entry> entries_of(const Elf64_Shdr& section) const;

  [[nodiscard]] Elf64_Ehdr header() const;
  [[nodiscard]] Elf64_Shdr section_of_type(std::uint32_t type) const;
  [[nodiscard]] std::string text_at(const Elf64_Shdr& user, std::uint64_t index) const;
  [[noreturn]] void refuse_damage() const;

  std::string path_;
  std::vector<char> bytes_;
};

}  // namespace toroid::sim
