#include "emulated/program/executable.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "emulated/program/byte_order.hpp"
#include "input/usage_error.hpp"

namespace toroid::sim::ppc {
namespace {

template <typename Entry>
std::vector<Entry> table_of(const ElfFile& file, std::uint64_t offset, std::uint64_t count) {
  std::vector<Entry> entries = file.table<Entry>(offset, count);
  std::ranges::transform(entries, entries.begin(), swapped<Entry>);
  return entries;
}

std::string name_in(const ElfFile& file, std::span<const Elf32_Shdr> sections, std::size_t strings,
                    std::uint32_t index) {
  if (strings >= sections.size()) {
    file.refuse_damage();
  }
  return file.text_at(std::uint64_t{sections[strings].sh_offset} + index);
}

const Elf32_Shdr* section_named(const ElfFile& file, const Elf32_Ehdr& header,
                                std::span<const Elf32_Shdr> sections, std::string_view name) {
  const auto found = std::ranges::find_if(sections, [&](const Elf32_Shdr& section) {
    return name_in(file, sections, header.e_shstrndx, section.sh_name) == name;
  });
  return found != sections.end() ? &*found : nullptr;
}

}  // namespace

Executable::Executable(const ElfFile& file)
    : path_{file.path()}, header_{table_of<Elf32_Ehdr>(file, 0, 1).front()} {
  const auto sections = table_of<Elf32_Shdr>(file, header_.e_shoff, header_.e_shnum);
  read_label(file, sections);
  read_segments(file);
  read_device_accesses(file, sections);
  read_functions(file, sections);

  for (const Elf32_Shdr& section : sections) {
    if ((section.sh_flags & SHF_EXECINSTR) != 0 && section.sh_size != 0) {
      if (!code_.holds(section.sh_addr, section.sh_size) ||
          (section.sh_addr | section.sh_size) % instruction_bytes != 0) {
        file.refuse_damage();
      }
      instruction_sections_.push_back({section.sh_addr, section.sh_addr + section.sh_size});
    }
  }
  weight_before_.push_back(0);
  for (std::uint32_t address = code_.start; address < code_.end; address += instruction_bytes) {
    weight_before_.push_back(weight_before_.back() + instruction_at(address).weight());
    if (instruction_at(address).special() == Special::poll) {
      next_poll_.resize(weight_before_.size() - 1, address);
    }
  }
  next_poll_.resize(weight_before_.size(), code_.end);
}

void Executable::read_label(const ElfFile& file, std::span<const Elf32_Shdr> sections) {
  const Elf32_Shdr* const section = section_named(file, header_, sections, ".toroid");
  if (header_.e_type != ET_EXEC || section == nullptr) {
    throw UsageError(
        "cannot run {}: it is for PowerPC, but toroid-cc --target=ppc450 did not link it", path_);
  }
  label_ = table_of<decltype(label_)>(file, section->sh_offset, 1).front();
  if (label_.kind == hal::abi::Kind::link) {
    throw UsageError("cannot run {}: it is an image for a CPU board, which toroid hil runs",
                     file.path());
  }
  if (label_.abi_version != hal::abi::version ||
      label_.personality_bytes != sizeof(hal::Personality) || label_.kind > hal::abi::Kind::bare) {
    file.refuse_version();
  }
}

void Executable::read_segments(const ElfFile& file) {
  auto segments = table_of<Elf32_Phdr>(file, header_.e_phoff, header_.e_phnum);
  std::erase_if(segments, [](const Elf32_Phdr& segment) { return segment.p_type != PT_LOAD; });
  for (const Elf32_Phdr& segment : segments) {
    const std::uint64_t end = std::uint64_t{segment.p_vaddr} + segment.p_memsz;
    if (segment.p_filesz > segment.p_memsz) {
      file.refuse_damage();
    }
    if (end > hal::abi::boot_block_address) {
      throw UsageError(
          "cannot run {}: its code and data end at {:#x}, and a rank's memory at {:#x}", path_, end,
          hal::abi::boot_block_address);
    }
    Extent& extent = (segment.p_flags & PF_W) != 0 ? data_ : code_;
    const std::uint32_t start = segment.p_vaddr / page_bytes * page_bytes;
    extent = {extent.end == 0 ? start : std::min(extent.start, start),
              std::max(extent.end, static_cast<std::uint32_t>(rounded_up(end, page_bytes)))};
  }
  // Code is all in the file, and data follows it closely.
  constexpr std::uint32_t widest_gap = 1 << 20;
  if (!code_.holds(header_.e_entry) || code_.bytes() > file.bytes().size() + widest_gap ||
      !Extent{code_.end, code_.end + widest_gap}.holds(data_.start)) {
    file.refuse_damage();
  }
  image_.resize(code_.bytes());
  for (const Elf32_Phdr& segment : segments) {
    const std::vector<char> bytes = file.table<char>(segment.p_offset, segment.p_filesz);
    const std::size_t offset = segment.p_vaddr - code_.start;
    image_.resize(std::max(image_.size(), offset + bytes.size()));
    std::ranges::copy(bytes, image_.data() + offset);
  }
}

void Executable::read_device_accesses(const ElfFile& file, std::span<const Elf32_Shdr> sections) {
  if (const Elf32_Shdr* const list = section_named(file, header_, sections, ".toroid_devices")) {
    device_accesses_ =
        table_of<std::uint32_t>(file, list->sh_offset, list->sh_size / instruction_bytes);
  }
  if (!std::ranges::all_of(device_accesses_, [&](std::uint32_t at) { return code_.holds(at); })) {
    file.refuse_damage();
  }
  device_accesses_.push_back(code_.end);
  std::ranges::sort(device_accesses_);
}

void Executable::read_functions(const ElfFile& file, std::span<const Elf32_Shdr> sections) {
  const auto table = std::ranges::find(sections, SHT_SYMTAB, &Elf32_Shdr::sh_type);
  if (table == sections.end()) {
    return;
  }
  for (const Elf32_Sym& symbol :
       table_of<Elf32_Sym>(file, table->sh_offset, table->sh_size / sizeof(Elf32_Sym))) {
    if (ELF32_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size != 0 &&
        code_.holds(symbol.st_value, symbol.st_size)) {
      functions_.push_back({{symbol.st_value, symbol.st_value + symbol.st_size},
                            name_in(file, sections, table->sh_link, symbol.st_name)});
    }
  }
  // Of a function's aliases, the shortest is the one that programs call.
  std::ranges::sort(functions_, {}, [](const Function& function) {
    return std::tuple{function.code.start, function.symbol.size(),
                      std::string_view{function.symbol}};
  });
  const auto are_aliases = [](const Function& a, const Function& b) {
    return a.code.start == b.code.start;
  };
  functions_.erase(std::unique(functions_.begin(), functions_.end(), are_aliases),
                   functions_.end());
}

std::vector<char> Executable::image(bool trap_write_barriers) const {
  std::vector<char> patched = image_;
  for (const Extent& section : instruction_sections_) {
    for (std::uint32_t address = section.start; address < section.end;
         address += instruction_bytes) {
      const Special special = instruction_at(address).special();
      if (special == Special::read_time_base_low || special == Special::read_time_base_high ||
          (special == Special::write_barrier && trap_write_barriers)) {
        std::fill_n(&patched[address - code_.start], instruction_bytes, 0);
      }
    }
  }
  return patched;
}

Instruction Executable::instruction_at(std::uint32_t address) const {
  std::uint32_t word = 0;
  std::memcpy(&word, &image_[address - code_.start], sizeof word);
  return Instruction{swapped(word)};
}

const Function* Executable::function_at(std::uint32_t address) const {
  const auto after = std::ranges::upper_bound(functions_, address, {},
                                              [](const Function& each) { return each.code.start; });
  return after != functions_.begin() && after[-1].code.holds(address) ? &after[-1] : nullptr;
}

}  // namespace toroid::sim::ppc
