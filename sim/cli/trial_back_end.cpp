// What makes this executable `toroid-trial`, whose routers have another rule. It is quick to build
// because it leaves out the other models and commands that would need that rule too.
#include "cli/back_end.hpp"
#include "input/usage_error.hpp"
#include "report/files/wave_file.hpp"

namespace toroid::sim {
namespace {

[[noreturn]] void refuse(const char* what) {
  throw UsageError(
      "toroid-trial cannot {}; for that, put the rule in sim/rtl/router/routing_pkg.sv and build",
      what);
}

}  // namespace

OpenProgram open_program(const Launch& /*launch*/) { refuse("run programs"); }

void write_waves(const std::string& /*path*/, const std::vector<WaveLog>& /*logs*/,
                 const Scope& /*scope*/) {
  refuse("write waveforms");
}

}  // namespace toroid::sim
