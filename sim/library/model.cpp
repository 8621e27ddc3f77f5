#include "toroid/model.hpp"

#include <fmt/format.h>

#include "hosted/host_core.hpp"
#include "job/placing.hpp"

namespace toroid {
namespace {

class FunctionCore final : public sim::HostCore {
 public:
  FunctionCore(const sim::Seat& seat, const std::function<void()>& on_rank)
      : HostCore{seat}, on_rank_{on_rank} {}

 private:
  void run_program() override {
    std::string failure;
    try {
      on_rank_();
      exit(0);
    } catch (const std::exception& error) {
      failure = fmt::format("threw an exception: {}", error.what());
    } catch (...) {
      failure = "threw an exception";
    }
    stop_job(std::move(failure));
  }

  const std::function<void()>& on_rank_;
};

class FunctionProgram final : public sim::Program {
 public:
  explicit FunctionProgram(const std::function<void()>& on_rank) : on_rank_{on_rank} {}

  Needs prepare(std::uint32_t /*ranks*/) override { return {sim::HostCore::bytes_per_rank}; }

  std::unique_ptr<sim::Core> make_core(const sim::Seat& seat) override {
    return std::make_unique<FunctionCore>(seat, on_rank_);
  }

 private:
  const std::function<void()>& on_rank_;
};

std::optional<std::string> if_given(const std::string& option) {
  return option.empty() ? std::nullopt : std::optional{option};
}

}  // namespace

RunResult run_on_ranks(const RunOptions& options, const std::function<void()>& on_rank) {
  sim::Description machine = sim::describe_machine(options.machine, options.set);
  machine.faults = sim::parse_faults(options.fault);
  sim::JobPlan plan = sim::plan_job(machine,
                                    {if_given(options.shape), options.mesh, options.ranks,
                                     if_given(options.mode), if_given(options.map)},
                                    options.seed);
  plan.print = [](const sim::Printout& printout) {
    fmt::print(printout.stream == sim::Stream::output ? stdout : stderr, "{}", printout.text);
  };
  FunctionProgram program{on_rank};
  const sim::JobResult result = sim::run_job(plan, program);
  return {result.status, fmt::format("{}", fmt::join(result.complaints, "\n")),
          sim::count_of(result.ticks), sim::seconds_at(result.ticks), result.tally.digest};
}

}  // namespace toroid
