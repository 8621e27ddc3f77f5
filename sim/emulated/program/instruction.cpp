#include "emulated/program/instruction.hpp"

namespace toroid::sim::ppc {
namespace {

// Primary opcodes, and then extended ones, by their mnemonics.
enum : unsigned { twi = 3, sc = 17, branch_group = 19, indexed_group = 31, lmw = 46, stmw = 47 };
enum : unsigned { tw = 4, lwzx = 23, rfi = 50, mfmsr = 83, mtmsr = 146, wrteei = 163 };
enum : unsigned { mfspr = 339, mftb = 371, mtspr = 467, lswi = 597, stswi = 725, mbar = 854 };

constexpr unsigned time_base_low = 268;
constexpr unsigned time_base_high = 269;

}  // namespace

Special Instruction::special() const {
  switch (opcode()) {
    case sc:
      return Special::system_call;
    case twi:
      return Special::trap;
    case branch_group:
      return extended_opcode() == rfi ? Special::return_from_interrupt : Special::none;
    case indexed_group:
      break;
    default:
      return Special::none;
  }
  switch (extended_opcode()) {
    case tw:
      return Special::trap;
    case lwzx:
      return ra() == 0 ? Special::poll : Special::none;
    case mbar:
      return Special::write_barrier;
    case mfspr:
    case mftb:
      return special_register() == time_base_low    ? Special::read_time_base_low
             : special_register() == time_base_high ? Special::read_time_base_high
                                                    : Special::read_special;
    case mtspr:
      return Special::write_special;
    case mfmsr:
      return Special::read_msr;
    case mtmsr:
      return Special::write_msr;
    case wrteei:
      return Special::write_enable_immediate;
    default:
      return Special::none;
  }
}

unsigned Instruction::weight() const {
  if (opcode() == lmw || opcode() == stmw) {
    return 32 - rt();
  }
  if (opcode() == indexed_group && (extended_opcode() == lswi || extended_opcode() == stswi)) {
    return rb() == 0 ? 8 : (rb() + 3) / 4;
  }
  return 1;
}

}  // namespace toroid::sim::ppc
