#include "job/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>

#include "job/hangs.hpp"
#include "job/interruption.hpp"
#include "machine/geometry.hpp"
#include "machine/host_memory.hpp"
#include "model/inspection.hpp"
#include "observe/observatory.hpp"

namespace toroid::sim {
namespace {

/// A node's cores. DMA group n belongs to core n, and reaches that core's memory.
class ComputeBoard : public Board {
 public:
  void seat(unsigned core, Core& occupant) {
    cores_.at(core) = &occupant;
    first_ = first_ != nullptr ? first_ : &occupant;
  }
  void report_machine_check_to(std::atomic<bool>& flag) { any_machine_check_ = &flag; }
  [[nodiscard]] bool had_machine_check() const { return machine_check_; }

  /// A group with no rank of its own belongs to the node's lowest rank.
  [[nodiscard]] Core* owner_of(unsigned group) const {
    return cores_[group] != nullptr ? cores_[group] : first_;
  }

  void read_memory(unsigned group, std::uint64_t address, std::span<std::byte> into) override {
    owner_of(group)->read_memory(address, into);
  }

  void write_memory(unsigned group, std::uint64_t address,
                    std::span<const std::byte> from) override {
    owner_of(group)->write_memory(address, from);
  }

  void register_read(unsigned core, std::uint32_t value, Tick now) override {
    cores_[core]->register_read(value, now);
  }

  void line_read(unsigned core, const hal::Line& line, Tick now) override {
    cores_[core]->line_read(line, now);
  }

  void signal_cores(unsigned events, unsigned interrupts, Tick now) override {
    for (unsigned group = 0; group < cores_.size(); ++group) {
      if (cores_[group] != nullptr) {
        cores_[group]->set_interrupt_line((interrupts >> group & 1) != 0, now);
      }
      if ((events >> group & 1) != 0) {
        owner_of(group)->signal_event(now);
      }
    }
  }

  void machine_check() override {
    machine_check_ = true;
    any_machine_check_->store(true, std::memory_order_relaxed);
  }

 private:
  std::array<Core*, hal::size::groups> cores_{};
  Core* first_ = nullptr;
  std::atomic<bool>* any_machine_check_ = nullptr;
  bool machine_check_ = false;
};

std::vector<std::uint8_t> cores_with_ranks(const JobPlan& plan) {
  const torus::RankMap map = plan.map();
  std::vector<std::uint8_t> cores(plan.shape.nodes());
  for (std::uint32_t rank = 0; rank < plan.ranks; ++rank) {
    const torus::Place place = map.place_of(torus::Rank{rank});
    cores[torus::index_of(plan.shape.node_at(place.node))] |=
        static_cast<std::uint8_t>(1U << place.core);
  }
  return cores;
}

Blueprint blueprint_for(const JobPlan& plan, Program& program, std::deque<ComputeBoard>& boards) {
  require_host_memory(plan.shape.nodes() * Partition::footprint_per_node(),
                      fmt::format("a {} machine", size_text(plan.shape.size)));
  require_host_memory(
      plan.shape.nodes() * Partition::footprint_per_node() + program.prepare_for(plan.ranks),
      fmt::format("a {} machine with {} ranks", size_text(plan.shape.size), plan.ranks));
  return {plan.machine,
          plan.shape,
          plan.seed,
          [&](torus::NodeId id) -> Board& { return boards[torus::index_of(id)]; },
          cores_with_ranks(plan),
          probes_of(plan.observatory)};
}

class Job : public Workload {
 public:
  Job(const JobPlan& plan, Program& program)
      : plan_{plan},
        network_{blueprint_for(plan, program, boards_), plan.threads},
        crews_(network_.partitions()),
        watch_{plan.machine.stuck_seconds} {
    boards_.resize(plan.shape.nodes());
    for (ComputeBoard& board : boards_) {
      board.report_machine_check_to(machine_check_);
    }
    const torus::RankMap map = plan.map();
    for (std::uint32_t rank = 0; rank < plan.ranks; ++rank) {
      const torus::Place place = map.place_of(torus::Rank{rank});
      const torus::NodeId node = plan.shape.node_at(place.node);
      cores_.push_back(program.make_core(
          {plan.machine, personality_of(plan, rank), node, place.core, network_.owner_of(node),
           crews_[network_.partition_of(node)],
           plan.observatory != nullptr ? plan.observatory->observer_of(torus::Rank{rank})
                                       : nullptr}));
      boards_[torus::index_of(node)].seat(place.core, *cores_.back());
      cores_.back()->stop_at(plan.machine.faults.stop_of(place.node));
    }
  }

  JobResult run() {
    JobResult result;
    result.ticks = network_.run(*this);
    result.tally = network_.tally();
    for (const auto& core : cores_) {
      core->console().close();
      result.peak_firmware_bytes =
          std::max(result.peak_firmware_bytes, core->peak_firmware_bytes());
    }
    print_output();
    judge(result);

    if (plan_.machine.faults.any()) {
      result.links = link_counts_in(network_);
    }
    return result;
  }

 private:
  void act(unsigned partition, Tick now) override {
    crews_[partition].calendar.serve(now, [&](std::uint32_t rank) { cores_[rank]->attend(now); });
  }

  Tick next_action(Tick now, bool network_busy) override {
    Tick next = Tick::never;
    bool printed = false;
    bool failed = machine_check_.load(std::memory_order_relaxed) || interruption() != 0;
    for (const Crew& crew : crews_) {
      next = std::min(next, crew.calendar.next());
      printed = printed || !crew.printouts.empty();
      failed = failed || !crew.failures.empty();
    }
    if (printed) {
      print_output();
    }
    if (plan_.on_progress) {
      plan_.on_progress(now);
    }
    if (next == Tick::never && !network_busy) {
      return next;
    }
    if (failed || (next != Tick::never && watch_.sees_hang(now, cores_, network_))) {
      network_.stop();
    }
    return std::min(next, std::max(watch_.next_look(), now + 1));
  }

  void print_output() {
    std::vector<Printout> printouts;
    for (Crew& crew : crews_) {
      std::ranges::move(crew.printouts, std::back_inserter(printouts));
      crew.printouts.clear();
    }
    std::ranges::stable_sort(printouts, {}, &Printout::rank);
    std::ranges::for_each(printouts, plan_.print);
  }

  void judge(JobResult& result) {
    if (!report_interruption(result) && !report_failure(result) && !report_machine_check(result) &&
        !report_hang(result)) {
      report_exits(result);
    }
  }

  static bool report_interruption(JobResult& result) {
    const int signal = interruption();
    if (signal != 0) {
      result.status = 128 + signal;
      result.complaints.push_back(interruption_text(result.ticks));
    }
    return signal != 0;
  }

  bool report_failure(JobResult& result) const {
    std::vector<Failure> failures;
    for (const Crew& crew : crews_) {
      failures.insert(failures.end(), crew.failures.begin(), crew.failures.end());
    }
    if (failures.empty()) {
      return false;
    }
    const Failure& first = *std::ranges::min_element(failures, {}, &Failure::rank);
    result.status = first.status;
    result.complaints.push_back(
        fmt::format("rank {}: {}", torus::index_of(first.rank), first.cause));
    return true;
  }

  bool report_machine_check(JobResult& result) {
    const auto board = std::ranges::find_if(boards_, &ComputeBoard::had_machine_check);
    if (board == boards_.end()) {
      return false;
    }
    const torus::NodeId node{static_cast<std::uint32_t>(board - boards_.begin())};
    const Fault fault = fault_at(network_, node);
    const Core* const core = fault.group ? board->owner_of(*fault.group) : nullptr;
    const std::string who =
        core != nullptr ? fmt::format("rank {} on ", torus::index_of(core->rank())) : "";
    result.status = 1;
    result.complaints.push_back(fmt::format(
        "{}node {}: {}", who, place_text(plan_.shape.coordinates_of(node)), fault.text));
    return true;
  }

  bool report_hang(JobResult& result) {
    if (std::ranges::all_of(cores_,
                            [](const auto& core) { return core->exit_status().has_value(); })) {
      return false;
    }
    const bool polling = std::ranges::any_of(
        cores_, [](const auto& core) { return !core->exit_status() && !core->activity().asleep; });
    const std::string why =
        polling ? fmt::format(
                      "no packet has moved and no rank has worked for {} s (model.stuck_seconds)",
                      plan_.machine.stuck_seconds)
                : "nothing is left that could wake a rank";
    result.status = 1;
    result.complaints = explain_hang(cores_, network_);
    result.complaints.insert(result.complaints.begin(),
                             fmt::format("deadlock at {:.3f} ms of simulated time: {}",
                                         seconds_at(result.ticks) * 1e3, why));
    for (const Stop& stop : plan_.machine.faults.stops) {
      if (stop.start <= result.ticks) {
        result.complaints.push_back(fmt::format("node {} has been stopped since tick {}",
                                                place_text(stop.node), count_of(stop.start)));
      }
    }
    return true;
  }

  void report_exits(JobResult& result) const {
    std::map<int, std::vector<std::uint32_t>> by_status;
    for (const auto& core : cores_) {
      if (const int status = core->exit_status().value_or(0); status != 0) {
        result.status = result.status != 0 ? result.status : status;
        by_status[status].push_back(torus::index_of(core->rank()));
      }
    }
    for (const auto& [status, ranks] : by_status) {
      result.complaints.push_back(
          fmt::format("{} ended with status {}", ranks_text(ranks), status));
    }
  }

  const JobPlan& plan_;
  std::deque<ComputeBoard> boards_;
  Network network_;
  std::vector<Crew> crews_;
  std::vector<std::unique_ptr<Core>> cores_;
  PollWatch watch_;
  std::atomic<bool> machine_check_ = false;
};

}  // namespace

hal::Personality personality_of(const JobPlan& plan, std::uint32_t rank) {
  return {rank,
          plan.ranks,
          plan.ranks_per_node,
          plan.shape.size,
          plan.axis_order,
          plan.shape.wraps,
          plan.machine.faults.torus_starts_cut(),
          plan.machine.faults.tree_starts_cut(),
          plan.machine.firmware_heap_kib >> 10,
          plan.machine.paging,
          plan.machine.firmware,
          plan.machine.regions,
          plan.machine.axis_slowdown,
          plan.place_table.empty() ? 0 : reinterpret_cast<std::uintptr_t>(plan.place_table.data())};
}

JobResult run_job(const JobPlan& plan, Program& program) {
  JobResult result = Job{plan, program}.run();
  // A shell sees only the low byte, and must not take a failure for success.
  if (!result.complaints.empty() && result.status % 256 == 0) {
    result.status = 1;
  }
  return result;
}

}  // namespace toroid::sim
