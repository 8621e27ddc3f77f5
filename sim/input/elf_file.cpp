#include "input/elf_file.hpp"

#include <endian.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "input/usage_error.hpp"

namespace toroid::sim {

std::string demangled(const std::string& symbol) {
  // Without the prefix, a C function named `f` would be read as the type `float`.
  return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

ElfFile::ElfFile(std::string path) : path_{std::move(path)} {
  constexpr std::uintmax_t largest_gib = 2;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path_, error);
  if (error) {
    throw UsageError("cannot run {}: {}", path_, error.message());
  }
  if (size > largest_gib << 30) {
    throw UsageError("cannot run {}: it is past the limit of {} GiB", path_, largest_gib);
  }
  bytes_.resize(size);
  if (!std::ifstream{path_, std::ios::binary}.read(bytes_.data(),
                                                   static_cast<std::streamsize>(size))) {
    throw UsageError("cannot run {}: {}", path_, std::generic_category().message(errno));
  }
}

void ElfFile::refuse_damage() const {
  throw UsageError("cannot run {}: the file is cut short or damaged", path_);
}

void ElfFile::refuse_version() const {
  throw UsageError("cannot run {}: it was not built by this version of toroid-cc or toroid-c++",
                   path_);
}

bool ElfFile::is_for_powerpc() const {
  // e_machine lies at the same place in both classes of file.
  return std::string_view{bytes_.data(), bytes_.size()}.starts_with(ELFMAG) &&
         header().e_ident[EI_CLASS] == ELFCLASS32 && header().e_ident[EI_DATA] == ELFDATA2MSB &&
         be16toh(header().e_machine) == EM_PPC;
}

template <typename Entry>
std::vector<Entry> ElfFile::entries_of(const Elf64_Shdr& section) const {
  return table<Entry>(section.sh_offset, section.sh_size / sizeof(Entry));
}

Elf64_Ehdr ElfFile::header() const { return table<Elf64_Ehdr>(0, 1).front(); }

Elf64_Shdr ElfFile::section_of_type(std::uint32_t type) const {
  const auto sections = table<Elf64_Shdr>(header().e_shoff, header().e_shnum);
  const auto found = std::ranges::find(sections, type, &Elf64_Shdr::sh_type);
  return found != sections.end() ? *found : Elf64_Shdr{};
}

std::string ElfFile::text_at(const Elf64_Shdr& user, std::uint64_t index) const {
  const auto strings =
      table<Elf64_Shdr>(header().e_shoff + user.sh_link * sizeof(Elf64_Shdr), 1).front();
  return text_at(strings.sh_offset + index);
}

std::string ElfFile::text_at(std::uint64_t start) const {
  if (start >= bytes_.size()) {
    refuse_damage();
  }
  return {&bytes_[start], strnlen(&bytes_[start], bytes_.size() - start)};
}

bool ElfFile::is_shared_object() const {
  return std::string_view{bytes_.data(), bytes_.size()}.starts_with(ELFMAG) &&
         header().e_ident[EI_CLASS] == ELFCLASS64 && header().e_type == ET_DYN;
}

bool ElfFile::has_thread_local_data() const {
  return std::ranges::count(table<Elf64_Phdr>(header().e_phoff, header().e_phnum), PT_TLS,
                            &Elf64_Phdr::p_type) != 0;
}

bool ElfFile::exports(std::string_view symbol) const {
  const Elf64_Shdr section = section_of_type(SHT_DYNSYM);
  return std::ranges::any_of(entries_of<Elf64_Sym>(section), [&](const Elf64_Sym& each) {
    return each.st_shndx != SHN_UNDEF && text_at(section, each.st_name) == symbol;
  });
}

std::vector<std::string> ElfFile::needed_libraries() const {
  const Elf64_Shdr section = section_of_type(SHT_DYNAMIC);
  std::vector<std::string> names;
  for (const Elf64_Dyn& entry : entries_of<Elf64_Dyn>(section)) {
    if (entry.d_tag == DT_NEEDED) {
      names.push_back(text_at(section, entry.d_un.d_val));
    }
  }
  return names;
}

std::uint64_t ElfFile::image_bytes() const {
  std::uint64_t end = 0;
  for (const Elf64_Phdr& segment : table<Elf64_Phdr>(header().e_phoff, header().e_phnum)) {
    end = std::max(end, segment.p_type == PT_LOAD ? segment.p_vaddr + segment.p_memsz : 0);
  }
  return end;
}

std::span<const char> ElfFile::loaded_bytes() const {
  std::uint64_t end = 0;
  for (const Elf64_Phdr& segment : table<Elf64_Phdr>(header().e_phoff, header().e_phnum)) {
    end = std::max(end, segment.p_offset + segment.p_filesz);
  }
  return bytes().first(std::min<std::size_t>(end, bytes_.size()));
}

std::uint64_t ElfFile::dynamic_value(std::int64_t tag) const {
  const auto entries = entries_of<Elf64_Dyn>(section_of_type(SHT_DYNAMIC));
  const auto found = std::ranges::find(entries, tag, &Elf64_Dyn::d_tag);
  return found != entries.end() ? found->d_un.d_val : 0;
}

void ElfFile::clear_dynamic_value(std::int64_t tag) {
  const Elf64_Shdr section = section_of_type(SHT_DYNAMIC);
  auto entries = entries_of<Elf64_Dyn>(section);
  for (Elf64_Dyn& entry : entries) {
    entry.d_un.d_val = entry.d_tag == tag ? 0 : entry.d_un.d_val;
  }
  std::copy_n(reinterpret_cast<const char*>(entries.data()), entries.size() * sizeof(Elf64_Dyn),
              &bytes_[section.sh_offset]);
}

std::optional<std::string> ElfFile::function_at(std::uint64_t offset) const {
  const Elf64_Shdr section = section_of_type(SHT_SYMTAB);
  for (const Elf64_Sym& symbol : entries_of<Elf64_Sym>(section)) {
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && offset - symbol.st_value < symbol.st_size) {
      return demangled(text_at(section, symbol.st_name));
    }
  }
  return std::nullopt;
}

}  // namespace toroid::sim
