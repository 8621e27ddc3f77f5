#include "device_access.hpp"

#include "hal/abi.hpp"

namespace toroid::link {
namespace {

enum Opcode : std::uint32_t { indexed = 31, lwz = 32, stw = 36 };

/// The words of a window are accessed in order, and cross the link as one line.
hal::Line line;

/// An indexed load or store holds, in its extended opcode, that of its form with a displacement.
std::uint32_t opcode_of(std::uint32_t instruction) {
  constexpr std::uint32_t indexed_access = 23;
  const std::uint32_t extended = instruction >> 1 & 0x3ff;
  const bool is_indexed = instruction >> 26 == indexed && extended % 32 == indexed_access;
  return is_indexed ? lwz + extended / 32 : instruction >> 26;
}

std::uint32_t load(CoreEnd& end, std::uint32_t offset) {
  if (!is_window(offset)) {
    return end.read(hal::RegisterAddress{offset});
  }
  const std::uint32_t word = hal::address::number.unpack(offset);
  if (word == 0) {
    line = end.read_line(hal::RegisterAddress{offset});
  }
  return line[word];
}

void store(CoreEnd& end, std::uint32_t offset, std::uint32_t value) {
  if (!is_window(offset)) {
    return end.write(hal::RegisterAddress{offset}, value);
  }
  const std::uint32_t word = hal::address::number.unpack(offset);
  line[word] = value;
  if (word + 1 == line.size()) {
    end.write_line(hal::RegisterAddress{offset - hal::address::number.pack(word)}, line);
  }
}

}  // namespace

bool carry_out_device_access(CoreEnd& end, Trap& trap, std::uint32_t data_address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const std::uint32_t instruction = *reinterpret_cast<const std::uint32_t*>(trap.address);
  const std::uint32_t opcode = opcode_of(instruction);
  if ((opcode != lwz && opcode != stw) || data_address < hal::abi::node_registers ||
      data_address >= hal::abi::mailbox_registers) {
    return false;
  }
  std::uint32_t& operand = trap.general[instruction >> 21 & 31];
  if (opcode == lwz) {
    operand = load(end, data_address - hal::abi::node_registers);
  } else {
    store(end, data_address - hal::abi::node_registers, operand);
  }
  trap.address += sizeof instruction;
  return true;
}

}  // namespace toroid::link
