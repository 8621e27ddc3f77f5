// What makes this executable `toroid-ppc450`.
#include "cli/back_end.hpp"

#include "emulated/emulated_program.hpp"
#include "input/usage_error.hpp"

namespace toroid::sim {

OpenProgram open_program(const Launch& launch) {
  if (!ElfFile{launch.command.at(0)}.is_for_powerpc()) {
    throw UsageError("cannot run {}: it is not for PowerPC; use toroid run", launch.command.at(0));
  }
  auto program =
      std::make_shared<ppc::EmulatedProgram>(launch.command, launch.machine, launch.profiled);
  return {program, [program] { return program->profile(); }};
}

}  // namespace toroid::sim
