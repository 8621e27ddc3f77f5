#include "emulated/emulated_program.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include "emulated/bare_core.hpp"
#include "emulated/kernel/libc_core.hpp"
#include "input/usage_error.hpp"
#include "os/host_resources.hpp"

namespace toroid::sim::ppc {

EmulatedProgram::EmulatedProgram(std::vector<std::string> command, const Description& machine,
                                 bool profiled)
    : command_{std::move(command)}, executable_{ElfFile{command_.at(0)}}, profiled_{profiled} {
  if (executable_.kind() == hal::abi::Kind::bare && (machine.paging.paged || machine.hold_stores)) {
    throw UsageError("cannot run {}: memory.{} needs a kernel, and this is a bare image",
                     executable_.path(), machine.paging.paged ? "paged" : "hold_stores");
  }
  image_file_ = copy_to_memory_file(executable_.path(), executable_.image(machine.hold_stores));
  // Unicorn asks for huge pages, and clearing one for each core would take most of its start-up.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
}

EmulatedProgram::~EmulatedProgram() { close(image_file_); }

Program::Needs EmulatedProgram::prepare(std::uint32_t /*ranks*/) {
  constexpr std::uint64_t mappings_per_rank = 10;
  constexpr std::uint64_t core_and_translated_code = 3 << 20;
  return {core_and_translated_code, ranks_for_one_process(mappings_per_rank)};
}

std::unique_ptr<Core> EmulatedProgram::make_core(const Seat& seat) {
  if (seat.observer != nullptr && !landmarks_) {
    landmarks_.emplace(executable_);
  }
  const Load load{executable_, image_file_, command_,
                  profiled_ ? &profiles_.emplace_back(executable_) : nullptr,
                  landmarks_ ? &*landmarks_ : nullptr};
  if (executable_.kind() == hal::abi::Kind::bare) {
    return std::make_unique<BareCore>(seat, load);
  }
  return std::make_unique<LibcCore>(seat, load);
}

Profile EmulatedProgram::sum_of_profiles() const {
  Profile sum{executable_};
  for (const Profile& rank : profiles_) {
    sum.add(rank);
  }
  return sum;
}

void EmulatedProgram::gather(Team& team) {
  Parcel parcel;
  if (profiled_ && !team.leads()) {
    sum_of_profiles().pack(parcel);
  }
  for (parcel = team.gather(std::move(parcel)); !parcel.empty();) {
    profiles_.emplace_back(executable_).add_packed(parcel);
  }
}

}  // namespace toroid::sim::ppc
