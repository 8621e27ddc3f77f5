#include "job/ending/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "job/ending/interruption.hpp"
#include "machine/geometry.hpp"

namespace toroid::sim {
namespace {

/// One thing that went wrong. Of several, that of the lowest rank or node is reported.
struct Complaint {
  std::uint32_t subject;
  int status;
  std::string text;
};

bool report_first(Team& team, const std::optional<Complaint>& own, JobResult& result) {
  Parcel parcel;
  if (own) {
    push_text(parcel, own->text);
    push(parcel, own->status);
    push(parcel, own->subject);
  }
  std::vector<Complaint> all;
  for (parcel = team.pool(parcel); !parcel.empty();) {
    all.push_back({pop<std::uint32_t>(parcel), pop<int>(parcel), pop_text(parcel)});
  }
  if (all.empty()) {
    return false;
  }
  const Complaint& first = *std::ranges::min_element(all, {}, &Complaint::subject);
  result.status = first.status;
  result.complaints.push_back(first.text);
  return true;
}

std::optional<Complaint> stoppage_of(const Network& network, Tick end) {
  if (network.failed_an_assertion()) {
    return Complaint{0, 1, assertion_text(end)};
  }

  if (interruption() == 0) {
    return std::nullopt;
  }
  return Complaint{0, 128 + interruption(), interruption_text(end)};
}

std::optional<Complaint> failure_in(const Crew& crew) {
  if (crew.failures.empty()) {
    return std::nullopt;
  }
  const Failure& first = *std::ranges::min_element(crew.failures, {}, &Failure::rank);
  const std::uint32_t rank = torus::index_of(first.rank);
  return Complaint{rank, first.status, fmt::format("rank {}: {}", rank, first.cause)};
}

std::optional<Complaint> machine_check_in(const Remains& remains) {
  if (!remains.crew.faulted) {
    return std::nullopt;
  }
  const torus::NodeId node = *remains.crew.faulted;
  const Fault fault = fault_at(remains.network, node);
  const ComputeBoard& board = remains.boards[remains.network.partition().site_of(node)];
  const Core* const core = fault.group ? board.owner_of(*fault.group) : nullptr;
  const std::string who =
      core != nullptr ? fmt::format("rank {} on ", torus::index_of(core->rank())) : "";
  return Complaint{torus::index_of(node), 1,
                   fmt::format("{}node {}: {}", who,
                               place_text(remains.plan.shape.coordinates_of(node)), fault.text)};
}

bool report_hang(const Remains& remains, JobResult& result) {
  Team& team = remains.network.team();
  const auto unfinished = [](const auto& core) { return !core->exit_status(); };
  const auto polls = [](const auto& core) {
    return !core->exit_status() && !core->activity().asleep;
  };
  if (!team.any(std::ranges::any_of(remains.cores, unfinished))) {
    return false;
  }
  const Description& machine = remains.plan.machine;
  const std::string why =
      team.any(std::ranges::any_of(remains.cores, polls))
          ? fmt::format("no packet has moved and no rank has worked for {} s (model.stuck_seconds)",
                        machine.stuck_seconds)
          : "nothing is left that could wake a rank";
  result.status = 1;
  result.complaints = explain_hang(remains.cores, remains.network);
  result.complaints.insert(result.complaints.begin(),
                           fmt::format("deadlock at {:.3f} ms of simulated time: {}",
                                       seconds_at(result.ticks) * 1e3, why));
  for (const Stop& stop : machine.faults.stops) {
    if (stop.start <= result.ticks) {
      result.complaints.push_back(fmt::format("node {} has been stopped since tick {}",
                                              place_text(stop.node), count_of(stop.start)));
    }
  }
  return true;
}

void report_exits(const Remains& remains, JobResult& result) {
  struct Exit {
    std::uint32_t rank;
    int status;
  };
  std::vector<Exit> exits;
  for (const auto& core : remains.cores) {
    if (*core->exit_status() != 0) {
      exits.push_back({torus::index_of(core->rank()), *core->exit_status()});
    }
  }
  exits = remains.network.team().pool_all(exits);
  std::ranges::sort(exits, {}, &Exit::rank);
  std::map<int, std::vector<std::uint32_t>> by_status;
  for (const Exit& exit : exits) {
    result.status = exits.front().status;
    by_status[exit.status].push_back(exit.rank);
  }
  for (const auto& [status, ranks] : by_status) {
    result.complaints.push_back(fmt::format("{} ended with status {}", ranks_text(ranks), status));
  }
}

}  // namespace

void judge(const Remains& remains, JobResult& result) {
  Team& team = remains.network.team();
  if (!report_first(team, stoppage_of(remains.network, result.ticks), result) &&
      !report_first(team, failure_in(remains.crew), result) &&
      !report_first(team, machine_check_in(remains), result) && !report_hang(remains, result)) {
    report_exits(remains, result);
  }
  // A shell sees only the low byte, and must not take a failure for success.
  if (!result.complaints.empty() && result.status % 256 == 0) {
    result.status = 1;
  }
}

}  // namespace toroid::sim
