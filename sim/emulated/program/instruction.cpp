#include "emulated/program/instruction.hpp"

namespace toroid::sim::ppc {
namespace {

// Primary opcodes, and then extended ones, by their mnemonics.
enum : unsigned { twi = 3, sc = 17, branch_group = 19, indexed_group = 31 };
enum : unsigned {
  lwz = 32,
  lwzu,
  stw = 36,
  stwu,
  lmw = 46,
  stmw,
  lfd = 50,
  lfdu,
  stfd = 54,
  stfdu
};
enum : unsigned { tw = 4, lwzx = 23, rfi = 50, mfmsr = 83, mtmsr = 146, wrteei = 163 };
enum : unsigned { mfspr = 339, mftb = 371, mtspr = 467, lswi = 597, stswi = 725, mbar = 854 };

/// The extended opcode of a load's or store's indexed form follows from its primary opcode.
constexpr unsigned indexed_step = 32;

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

std::optional<Transfer> Instruction::transfer() const {
  Transfer transfer{false, 4, ra(), std::nullopt, static_cast<std::int16_t>(word_)};
  unsigned plain_form = opcode();
  if (opcode() == indexed_group && extended_opcode() % indexed_step == lwzx) {
    plain_form = lwz + extended_opcode() / indexed_step;
    transfer.index = rb();
  }
  transfer.stores = plain_form == stw || plain_form == stwu || plain_form == stmw ||
                    plain_form == stfd || plain_form == stfdu;
  switch (plain_form) {
    case lmw:
    case stmw:
      transfer.bytes = 4 * weight();
      return transfer;
    case lfd:
    case lfdu:
    case stfd:
    case stfdu:
      transfer.bytes = 8;
      return transfer;
    case lwz:
    case lwzu:
    case stw:
    case stwu:
      return transfer;
    default:
      return std::nullopt;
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
