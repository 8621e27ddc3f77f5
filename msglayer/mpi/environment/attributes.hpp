// Values that a program caches on communicators, datatypes and windows.
#pragma once

#include "mpi/base/call.hpp"

namespace toroid::mpi {

/// Both run the program's callbacks, and stop at one that fails. The copy must have a handle.
void copy_attributes(Call& call, const Annotated& from, Annotated& to);
void delete_attributes(Call& call, Annotated& object);

}  // namespace toroid::mpi
