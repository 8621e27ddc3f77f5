// toroid-registers: prints the hardware's interface as a SystemVerilog package or as a reference
// page.
#include <fmt/format.h>
#include <fmt/os.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cctype>
#include <stdexcept>
#include <string>

#include "hal/map/link.hpp"
#include "hal/map/packets.hpp"
#include "hal/map/registers.hpp"
#include "hal/map/tree.hpp"

namespace toroid::hal {
namespace {

constexpr std::array records{
    header::record,      transfer::record,     trailer::record,      credit::record,
    address::record,     fifo_control::record, counter_base::record, fault::record,
    queue_state::record, straps::record,       detour::record,       tree_unit::record,
    tree_header::record, tree_status::record,  claim_state::record,  tree_straps::record,
    message::record,     identity::record,     core_lines::record};

constexpr std::array enumerations{kind::type,           channel::type,       block::type,
                                  group_register::type, fifo_register::type, counter_register::type,
                                  node_register::type,  cause::type,         tree_register::type,
                                  tree_op::type,        frame_kind::type,    message_type::type};

constexpr std::array<std::span<const Constant>, 3> sizes{size::all, tree_size::all, cut::all};

std::string upper(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
  return text;
}

/// Word 0 is the most significant, so fields must be listed from the top bit down.
std::string packed_struct(const Record& record) {
  std::string text = fmt::format("\n  // {}\n  typedef struct packed {{\n", record.meaning);
  unsigned next_bit = record.words * 32;
  const auto pad_down_to = [&](unsigned bit) {
    if (bit < next_bit) {
      text += fmt::format("    logic [{}:0] spare_{};\n", next_bit - bit - 1, bit);
    }
  };
  for (const Field& field : record.fields) {
    const unsigned low_bit = (record.words - 1 - field.word) * 32 + field.shift;
    if (field.shift + field.width > 32 || low_bit + field.width > next_bit) {
      throw std::logic_error(fmt::format("{}.{} overlaps a neighbour", record.name, field.name));
    }
    pad_down_to(low_bit + field.width);
    text += fmt::format("    logic [{}:0] {};\n", field.width - 1, field.name);
    next_bit = low_bit;
  }
  pad_down_to(0);
  return text + fmt::format("  }} {}_t;\n", record.name);
}

std::string package() {
  std::string text = "// Printed by toroid-registers from hal/include/hal/map.\npackage map_pkg;\n";
  for (const std::span<const Constant> constants : sizes) {
    for (const Constant& constant : constants) {
      text += fmt::format("  localparam int {} = {};\n", upper(constant.name), constant.value);
    }
  }
  for (const Enumeration& type : enumerations) {
    text += fmt::format("\n  // {}\n  typedef logic [{}:0] {}_t;\n", type.meaning, type.width - 1,
                        type.name);
    for (const Constant& value : type.values) {
      text += fmt::format("  localparam {}_t {}_{} = {};\n", type.name, upper(type.name),
                          upper(value.name), value.value);
    }
  }
  for (const Record& record : records) {
    text += packed_struct(record);
  }
  return text + "endpackage\n";
}

std::string value_table(std::span<const Constant> constants) {
  std::string text = "| Name | Value | Meaning |\n|---|---|---|\n";
  for (const Constant& constant : constants) {
    text += fmt::format("| `{}` | {} | {} |\n", constant.name, constant.value, constant.meaning);
  }
  return text;
}

std::string page() {
  std::string text =
      "# Registers, descriptors and packets\n\n"
      "`toroid-registers` prints this page from the tables in `hal/include/hal/map`, which also "
      "give "
      "the\n"
      "RTL its types. After changing them, run `build/bin/toroid-registers --page "
      "docs/registers.md`.\n"
      "In memory, every word is big-endian. [Hardware](hardware.md) says how the parts behave.\n\n"
      "## Sizes\n\n";
  text += value_table(size::all) + "\n## Sizes of the tree\n\n" + value_table(tree_size::all);
  text += "\n## Constants of the [link protocol](link-protocol.md)\n\n" + value_table(cut::all);
  for (const Record& record : records) {
    text += fmt::format("\n## `{}`\n\n{}.\n\n", record.name, record.meaning);
    text += "| Word | Bits | Field | Meaning |\n|---|---|---|---|\n";
    for (const Field& field : record.fields) {
      text += fmt::format("| {} | {}:{} | `{}` | {} |\n", field.word, field.shift + field.width - 1,
                          field.shift, field.name, field.meaning);
    }
  }
  for (const Enumeration& type : enumerations) {
    text +=
        fmt::format("\n## `{}`\n\n{}.\n\n{}", type.name, type.meaning, value_table(type.values));
  }
  return text;
}

}  // namespace
}  // namespace toroid::hal

int main(int argc, char** argv) try {
  CLI::App app{"Prints the hardware's interface from its one description"};
  app.add_option_function<std::string>(
      "--package",
      [](const std::string& path) { fmt::output_file(path).print("{}", toroid::hal::package()); },
      "Write the SystemVerilog package here");
  app.add_option_function<std::string>(
      "--page",
      [](const std::string& path) { fmt::output_file(path).print("{}", toroid::hal::page()); },
      "Write the reference page here");
  app.require_option();
  CLI11_PARSE(app, argc, argv);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "toroid-registers: %s\n", error.what());
  return 1;
}
