// One case, on either kind of network. Both throw CaseFailure, or give a result as `run_job` does.
#pragma once

#include <deque>

#include "hil/jobs/remote_rank.hpp"

namespace toroid::sim::hil {

/// In the order of their lines.
using RemoteRanks = std::deque<RemoteRank>;

/// `simulated` runs on the ranks that are not remote, and may be null if there are none.
JobResult run_on_model(const Session& session, RemoteRanks& ranks, Program* simulated);

JobResult run_on_board(const Session& session, RemoteRanks& ranks);

}  // namespace toroid::sim::hil
