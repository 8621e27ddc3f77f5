// The checks that `firmware.check_mpi` turns on. With it off, these do nothing.
#pragma once

#include "mpi/base/call.hpp"

namespace toroid::mpi {

/// What every member must agree on, besides which call it is. `unsaid` is not compared.
struct Signature {
  static constexpr int unsaid = -1;

  int root = unsaid;
  MPI_Op op = unsaid;
  long long bytes = unsaid;
};

/// Each member tells the next what it has called, so any disagreement shows somewhere. It ends the
/// job.
void compare_calls(Call& call, const Communicator& comm, const Signature& signature, bool waits);

/// Fails if a request is unfinished, or a message was never received.
void report_leftovers(Call& call);

}  // namespace toroid::mpi
