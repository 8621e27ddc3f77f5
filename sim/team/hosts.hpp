// The processes that a host MPI's launcher has started, as in `mpiexec -n 4 toroid run`.
#pragma once

#include "team/team.hpp"

namespace toroid::sim {

/// How many there are. It is 1 if there is no launcher.
unsigned hosts();

/// False for all but the first of them, which speaks for the rest.
bool speaks_for_hosts();

/// Joins them, at the first call. Throws UsageError if the launcher's MPI is not this build's.
Team& team_of_hosts();

}  // namespace toroid::sim
