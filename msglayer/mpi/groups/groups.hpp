// What other calls need of groups.
#pragma once

#include "mpi/base/call.hpp"

namespace toroid::mpi {

/// MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL.
[[nodiscard]] int compare(const msg::Group& a, const msg::Group& b);

void require_subgroup(Call& call, const msg::Group& part, const msg::Group& whole);

/// They must have no member in common.
[[nodiscard]] GroupObject* joined(const msg::Group& first, const msg::Group& second);

}  // namespace toroid::mpi
