#include "job/job.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "job/ending/interruption.hpp"
#include "job/ending/verdict.hpp"
#include "observe/observatory.hpp"
#include "os/host_memory.hpp"
#include "team/launch.hpp"

namespace toroid::sim {
namespace {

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

/// One member's part of a job: the nodes of its partition, and their ranks.
class Job final : public Workload {
 public:
  Job(const JobPlan& plan, const Blueprint& blueprint, Team& team)
      : plan_{plan},
        network_{blueprint, team, *this, plan.observatory},
        by_rank_(plan.ranks),
        watch_{plan.machine.stuck_seconds} {
    for (std::uint32_t site = 0; site < network_.partition().size(); ++site) {
      boards_.emplace_back(network_.partition().id_of(site), crew_);
    }
  }

  void load(Program& program) {
    const torus::RankMap map = plan_.map();
    for (std::uint32_t index = 0; index < plan_.ranks; ++index) {
      const torus::Rank rank{index};
      const torus::Place place = map.place_of(rank);
      const torus::NodeId node = plan_.shape.node_at(place.node);
      if (network_.partition().owns(node)) {
        Core& core = *cores_.emplace_back(program.make_core(
            {plan_.machine, personality_of(plan_, index), node, place.core, network_.partition(),
             crew_,
             plan_.observatory != nullptr ? plan_.observatory->observer_of(rank) : nullptr}));
        by_rank_[index] = &core;
        board_of(node).seat(place.core, core);
        core.stop_at(plan_.machine.faults.stop_of(place.node));
      }
    }
  }

  JobResult run() {
    JobResult result;
    result.ticks = network_.run();
    result.tally = network_.tally();
    std::uint64_t peak_bytes = 0;
    for (const auto& core : cores_) {
      core->console().close();
      peak_bytes = std::max(peak_bytes, core->peak_firmware_bytes());
    }
    result.peak_firmware_bytes = network_.team().most(peak_bytes);
    print_output();
    judge({plan_, network_, cores_, crew_, boards_}, result);
    if (plan_.machine.faults.any()) {
      result.links = link_counts_in(network_);
    }
    return result;
  }

 private:
  ComputeBoard& board_of(torus::NodeId id) override {
    return boards_[network_.partition().site_of(id)];
  }

  Outlook act(Tick now) override {
    crew_.calendar.serve(now, [&](std::span<const std::uint32_t> ranks) {
      for (std::size_t turn = 0; turn < ranks.size(); ++turn) {
        if (turn + 2 < ranks.size()) {
          prefetch_bytes<Core::usual_bytes>(by_rank_[ranks[turn + 2]]);
        }
        if (turn + 1 < ranks.size()) {
          by_rank_[ranks[turn + 1]]->prefetch();
        }
        by_rank_[ranks[turn]]->attend(now);
      }
    });
    return {.next_action = crew_.calendar.next(),
            .must_stop = !crew_.failures.empty() || crew_.faulted || interruption() != 0,
            .has_output = !crew_.printouts.empty()};
  }

  Tick next_action(Tick now, const Outlook& all) override {
    if (all.has_output) {
      print_output();
    }
    if (plan_.on_progress && network_.team().leads()) {
      plan_.on_progress(now);
    }
    if (all.next_action == Tick::never && !all.network_busy) {
      return Tick::never;
    }
    if (all.next_action != Tick::never && watch_.sees_hang(now, cores_, network_)) {
      network_.stop();
    }
    return std::min(all.next_action, std::max(watch_.next_look(), now + 1));
  }

  void print_output() {
    Parcel parcel;
    for (; !crew_.printouts.empty(); crew_.printouts.pop_back()) {
      push_text(parcel, crew_.printouts.back().text);
      push(parcel, crew_.printouts.back().stream);
      push(parcel, crew_.printouts.back().rank);
    }
    std::vector<Printout> printouts;
    for (parcel = network_.team().gather(std::move(parcel)); !parcel.empty();) {
      printouts.push_back({pop<std::uint32_t>(parcel), pop<Stream>(parcel), pop_text(parcel)});
    }
    std::ranges::stable_sort(printouts, {}, &Printout::rank);
    std::ranges::for_each(printouts, plan_.print);
  }

  const JobPlan& plan_;
  Crew crew_;
  std::deque<ComputeBoard> boards_;
  Network network_;
  std::vector<std::unique_ptr<Core>> cores_;
  std::vector<Core*> by_rank_;  // null for those of other members
  PollWatch watch_;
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
  const Program::Needs needs = program.prepare(plan.ranks);
  require_room_for(plan.shape, plan.ranks, needs.bytes_per_rank);
  const Blueprint blueprint{plan.machine, plan.shape, plan.seed, cores_with_ranks(plan)};
  const TeamPlan members = plan_team(plan.shape.nodes(), plan.threads,
                                     plan.ranks <= needs.ranks_per_process
                                         ? UINT32_MAX
                                         : needs.ranks_per_process / plan.ranks_per_node);

  std::mutex loading;
  return result_of_team(members, [&](Team& team) {
    Job job{plan, blueprint, team};
    {
      const std::scoped_lock hold{loading};
      job.load(program);
    }
    JobResult own = job.run();
    if (members.as_processes) {
      program.gather(team);
      if (plan.observatory != nullptr) {
        plan.observatory->gather(team, own.ticks);
      }
    }
    return own;
  });
}

}  // namespace toroid::sim
