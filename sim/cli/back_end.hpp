// The seam between `toroid run` and a CPU back end. Each executable defines `open_program`.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "job/job.hpp"

namespace toroid::sim {

struct Launch {
  std::vector<std::string> command;  ///< The program and its arguments.
  const Description& machine;
  bool profiled;
  char** argv;  ///< The whole command line, in case another process must take it over.
};

struct OpenProgram {
  std::shared_ptr<Program> program;
  std::function<std::string()> profile;  ///< For after a profiled run.
};

OpenProgram open_program(const Launch& launch);

}  // namespace toroid::sim
