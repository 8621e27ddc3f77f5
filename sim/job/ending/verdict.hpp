// How a job ended: its exit status, and why that is not 0.
#pragma once

#include <deque>

#include "job/compute_board.hpp"
#include "job/ending/hangs.hpp"
#include "job/job.hpp"

namespace toroid::sim {

/// One member's part of a job that has stopped.
struct Remains {
  const JobPlan& plan;
  Network& network;
  Cores cores;
  const Crew& crew;
  const std::deque<ComputeBoard>& boards;
};

/// Every member calls it at once. Only the leader's complaints are whole.
void judge(const Remains& remains, JobResult& result);

}  // namespace toroid::sim
