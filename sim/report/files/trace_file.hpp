// A timeline in the Trace Event Format's JSON, which Perfetto opens.
#pragma once

#include <ostream>
#include <string>

#include "observe/findings/findings.hpp"
#include "observe/scope.hpp"

namespace toroid::sim {

void write_trace(std::ostream& stream, const Timeline& timeline, const Scope& scope,
                 const std::string& title);

}  // namespace toroid::sim
