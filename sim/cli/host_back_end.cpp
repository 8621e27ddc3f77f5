// What makes this executable `toroid`: it runs host programs itself, and hands PowerPC ones over.
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "cli/back_end.hpp"
#include "hosted/host_program.hpp"
#include "input/usage_error.hpp"
#include "os/installation.hpp"

namespace toroid::sim {
namespace {

[[noreturn]] void hand_to_emulator(const Launch& launch) {
  const auto emulator = command_folder() / "toroid-ppc450";
  execv(emulator.c_str(), launch.argv);
  throw UsageError(
      "cannot run {}: it is for PowerPC, and {} does not start ({}); building that needs Unicorn "
      "and the cross compiler",
      launch.command.at(0), emulator.string(), std::generic_category().message(errno));
}

/// A sanitizer's library has to come before libc, so the command starts again with it.
[[noreturn]] void restart_with(const std::string& library, char** argv) {
  // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread so far.
  const char* const earlier = std::getenv("LD_PRELOAD");
  const std::string preloads = earlier != nullptr ? earlier : "";
  if (preloads.find(library) != std::string::npos) {
    throw UsageError("the program needs {}, which is not installed", library);
  }
  setenv("LD_PRELOAD", fmt::format("{} {}", library, preloads).c_str(), 1);
  // NOLINTEND(concurrency-mt-unsafe)
  execv("/proc/self/exe", argv);
  throw std::system_error(errno, std::generic_category(), "cannot start again with " + library);
}

}  // namespace

OpenProgram open_program(const Launch& launch) {
  if (ElfFile{launch.command.at(0)}.is_for_powerpc()) {
    hand_to_emulator(launch);
  }
  auto program = std::make_shared<HostProgram>(launch.command);
  if (launch.profiled) {
    throw UsageError(
        "--profile counts PowerPC instructions: build {} with toroid-cc --target=ppc450",
        launch.command.at(0));
  }
  if (const std::string library = program->missing_preload(); !library.empty()) {
    restart_with(library, launch.argv);
  }
  return {program, {}};
}

}  // namespace toroid::sim
