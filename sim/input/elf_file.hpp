// Reads an ELF file. One that is cut short or damaged gives a UsageError, never a stray read.
#pragma once

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace toroid::sim {

std::string demangled(const std::string& symbol);

class ElfFile {
 public:
  explicit ElfFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::span<const char> bytes() const { return bytes_; }

  [[nodiscard]] bool is_for_powerpc() const;

  /// Entries as they lie in the file, in its byte order.
  template <typename Entry>
  [[nodiscard]] std::vector<Entry> table(std::uint64_t offset, std::uint64_t count) const {
    if (offset > bytes_.size() || count > (bytes_.size() - offset) / sizeof(Entry)) {
      refuse_damage();
    }
    std::vector<Entry> entries(count);
    std::copy_n(bytes_.data() + offset, count * sizeof(Entry),
                reinterpret_cast<char*>(entries.data()));
    return entries;
  }
  [[nodiscard]] std::string text_at(std::uint64_t start) const;

  [[noreturn]] void refuse_damage() const;
  [[noreturn]] void refuse_version() const;

  // The rest is for the host's own kind of file.

  [[nodiscard]] bool is_shared_object() const;
  [[nodiscard]] bool has_thread_local_data() const;
  [[nodiscard]] bool exports(std::string_view symbol) const;
  [[nodiscard]] std::vector<std::string> needed_libraries() const;

  /// From the load address to the end of the last segment.
  [[nodiscard]] std::uint64_t image_bytes() const;

  /// Without the symbols and debugging information that come after the last segment.
  [[nodiscard]] std::span<const char> loaded_bytes() const;

  /// The value of an entry of the dynamic section, or 0.
  [[nodiscard]] std::uint64_t dynamic_value(std::int64_t tag) const;
  void clear_dynamic_value(std::int64_t tag);

  /// The function at that distance from the load address, demangled.
  [[nodiscard]] std::optional<std::string> function_at(std::uint64_t offset) const;

 private:
  template <typename Entry>
  [[nodiscard]] std::vector<Entry> entries_of(const Elf64_Shdr& section) const;

  [[nodiscard]] Elf64_Ehdr header() const;
  [[nodiscard]] Elf64_Shdr section_of_type(std::uint32_t type) const;
  [[nodiscard]] std::string text_at(const Elf64_Shdr& user, std::uint64_t index) const;

  std::string path_;
  std::vector<char> bytes_;
};

}  // namespace toroid::sim
