#include "team/launch.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <thread>

#include "input/usage_error.hpp"
#include "team/hosts.hpp"
#include "team/shared_memory.hpp"

namespace toroid::sim {
namespace {

using Member = std::function<void(Team&)>;

/// With fewer, a thread spends more time meeting the others at each tick than it saves.
constexpr std::uint32_t least_nodes_for_a_thread = 64;

void take_part(Team& team, const Member& member) {
  try {
    member(team);
    // A member that fails after its last exchange still needs the others to listen.
    team.swap();
  } catch (const std::exception& error) {
    team.give_up(error);
  }
}

void follow(const SharedMemory& memory, unsigned index, const Member& member) {
  SharedMemoryTransport transport{memory, index};
  Team team{transport};
  try {
    take_part(team, member);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the leader has it too.
  }
}

class Children {
 public:
  Children() = default;
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;

  ~Children() {
    for (const pid_t child : children_) {
      waitpid(child, nullptr, 0);
    }
  }

  void start(const std::function<void()>& work) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start a partition's process");
    }
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      work();
      // Ranks may have left files open.
      std::fflush(nullptr);
      _exit(0);
    }
    children_.push_back(child);
  }

  void require_alive() const {
    for (const pid_t child : children_) {
      siginfo_t end{};
      waitid(P_PID, static_cast<id_t>(child), &end, WEXITED | WNOHANG | WNOWAIT);
      if (end.si_pid != 0) {
        throw std::runtime_error(fmt::format("a partition's process ended with {} {}",
                                             end.si_code == CLD_EXITED ? "status" : "signal",
                                             end.si_status));
      }
    }
  }

 private:
  std::vector<pid_t> children_;
};

}  // namespace

TeamPlan plan_team(std::uint32_t nodes, unsigned threads, std::uint32_t nodes_per_process) {
  const unsigned processes = (nodes - 1) / nodes_per_process + 1;
  if (hosts() > 1) {
    if (threads > 1) {
      throw UsageError(
          "under mpiexec each process is one thread: start more processes in place of --threads");
    }
    if (hosts() < processes) {
      throw UsageError("so many ranks need at least {} processes, and mpiexec started {}",
                       processes, hosts());
    }
    return {hosts(), true};
  }
  const unsigned wanted =
      threads != 0 ? threads : std::min(host_cores(), nodes / least_nodes_for_a_thread);
  return {std::clamp(wanted, processes, nodes), processes > 1};
}

void run_team(const TeamPlan& plan, const Member& member) {
  if (hosts() > 1) {
    return take_part(team_of_hosts(), member);
  }
  const SharedMemory memory{plan.members};
  std::vector<std::jthread> threads;
  Children children;
  try {
    for (unsigned index = 1; index < plan.members; ++index) {
      const auto work = [&, index] { follow(memory, index, member); };
      if (plan.as_processes) {
        children.start(work);
      } else {
        threads.emplace_back(work);
      }
    }
    SharedMemoryTransport transport{memory, 0, [&] { children.require_alive(); }};
    Team team{transport};
    take_part(team, member);
  } catch (...) {
    // They are not killed, since their ranks may have files to flush.
    memory.abandon();
    throw;
  }
}

}  // namespace toroid::sim
