#include "emulated/program/call_watch.hpp"

namespace toroid::sim::ppc {
namespace {

/// `hal::note` is `xori N,N,0`, which changes nothing and which compilers never choose.
std::optional<hal::QueueChange> note_in(Instruction instruction) {
  constexpr std::uint32_t xori = 26U << 26;
  const std::uint32_t number = instruction.rt();
  const bool is_note = instruction.word() == (xori | number << 21 | number << 16) &&
                       number <= static_cast<std::uint32_t>(hal::QueueChange::last);
  return is_note ? std::optional{static_cast<hal::QueueChange>(number)} : std::nullopt;
}

}  // namespace

Landmarks::Landmarks(const Executable& executable)
    : executable_{executable}, places_(index_of(executable.code().end) + 1) {
  const Extent code = executable.code();
  places_.back().next_note = code.end;
  for (std::uint32_t after = code.end; after > code.start; after -= instruction_bytes) {
    const std::uint32_t address = after - instruction_bytes;
    places_[index_of(address)].next_note =
        note_in(executable.instruction_at(address)) ? address : next_note(after);
  }
  for (const Function& function : executable.functions()) {
    std::string_view name = function.symbol;
    name.remove_prefix(name.starts_with("PMPI_") ? 1 : 0);
    // A name with a dot is a piece that the compiler has split off.
    if ((name.starts_with("MPI_") || name.starts_with("DCMF_")) && name.find('.') == name.npos &&
        function.code.start >= executable.library_text() && code.holds(function.code.start)) {
      places_[index_of(function.code.start)].call = name.data();
    }
  }
}

void CallWatch::note_boundary(std::uint32_t address, const Frame& frame, std::uint64_t cycle) {
  const char* const call = landmarks_.call_at(address);
  if (call == nullptr) {
    if (frame.stack_pointer >= frames_.back().stack_pointer) {
      frames_.pop_back();
      observer_.leave_call(cycle);
    }
    return;
  }
  // The firmware's calls to itself are left out, as on the host.
  const std::uint32_t firmware = landmarks_.executable().library_text();
  const bool from_program = frame.return_address < firmware || previous_block_ < firmware;
  if (from_program && (frames_.empty() || frames_.back() != frame)) {
    frames_.push_back(frame);
    observer_.enter_call(call, cycle);
  }
}

void CallWatch::pass_notes_on(Extent block) {
  for (std::uint32_t address = landmarks_.next_note(block.start); address < block.end;
       address = landmarks_.next_note(address + instruction_bytes)) {
    if (const auto change = note_in(landmarks_.executable().instruction_at(address))) {
      observer_.note(*change);
    }
  }
}

}  // namespace toroid::sim::ppc
