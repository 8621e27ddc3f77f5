// Runs one program on every rank of a machine.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "job/core.hpp"
#include "model/inspection.hpp"

namespace toroid::sim {

class Observatory;

/// A program in the form that one CPU back end runs.
class Program {
 public:
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  virtual ~Program() = default;

  struct Needs {
    std::uint64_t bytes_per_rank = 0;  ///< Of the host's memory, roughly.
    std::uint32_t ranks_per_process = UINT32_MAX;
  };

  /// Once, before any core is made.
  virtual Needs prepare(std::uint32_t ranks) = 0;

  /// From the thread that will run it, and from one thread at a time.
  virtual std::unique_ptr<Core> make_core(const Seat& seat) = 0;

  /// After a run in several processes, brings what their cores recorded to the leader's.
  virtual void gather(Team& /*team*/) {}
};

struct JobPlan {
  Description machine;
  torus::Shape shape;
  std::uint32_t ranks = 1;
  std::uint32_t ranks_per_node = 1;
  torus::AxisOrder axis_order{0, 1, 2, 3};
  std::vector<std::uint32_t> place_table;  ///< If it is not empty, it stands in for `axis_order`.
  std::uint64_t seed = 0;
  unsigned threads = 1;  ///< 0 leaves it to the model.
  Observatory* observatory = nullptr;

  /// Called with whole lines, in an order that is the same on every run.
  std::function<void(const Printout&)> print;
  /// Called at each tick that is simulated.
  std::function<void(Tick)> on_progress;

  [[nodiscard]] torus::RankMap map() const {
    return {shape, ranks_per_node, axis_order, place_table};
  }
};

struct JobResult {
  int status = 0;
  std::vector<std::string> complaints;  ///< Why the status is not 0. Details are indented.
  Tick ticks{};
  Tally tally;

  LinkCounts links;                       ///< Read only if there were faults.
  std::uint64_t peak_firmware_bytes = 0;  ///< Of the rank that used most.
};

hal::Personality personality_of(const JobPlan& plan, std::uint32_t rank);

JobResult run_job(const JobPlan& plan, Program& program);

}  // namespace toroid::sim
