// The process: its end, its names and its limits. Every answer is the same on every run.
#include <linux/futex.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "emulated/kernel/libc_core.hpp"
#include "model/random.hpp"

namespace toroid::sim::ppc {
namespace {

constexpr std::uint32_t first_process = 100;

template <typename Amount>
struct Limit {
  Amount current;
  Amount most;
};

template <typename Amount>
Limit<Amount> limit_on(std::uint32_t resource, const Description& machine) {
  const Amount amount = resource == RLIMIT_STACK ? Amount{machine.stack_kib} << 10 : ~Amount{0};
  return {amount, amount};
}

struct SystemFacts {
  std::array<std::uint32_t, 4> uptime_and_loads;
  std::uint32_t total_memory;
  std::uint32_t free_memory;
  std::array<std::uint32_t, 7> others;
  std::uint32_t memory_unit;
};

}  // namespace

LibcCore::Servers LibcCore::process_calls() {
  using Words = const Arguments&;
  const Server succeed = [](LibcCore&, Words) -> Result { return 0; };
  const Server decline = [](LibcCore&, Words) -> Result { return -ENOSYS; };
  const Server user = [](LibcCore&, Words) -> Result { return getuid(); };
  const Server group = [](LibcCore&, Words) -> Result { return getgid(); };
  const Server identity = [](LibcCore& core, Words) -> Result {
    return first_process + torus::index_of(core.rank());
  };
  const Server end = [](LibcCore& core, Words words) -> Result {
    core.exit(static_cast<int>(words[0]));
    return 0;
  };
  return {
      {"exit", end},
      {"exit_group", end},
      {"tgkill",
       [](LibcCore& core, Words words) -> Result {
         const auto signal = static_cast<int>(words[2]);
         if (signal <= 0 || signal > SIGSYS) {
           return signal == 0 ? 0 : -EINVAL;
         }
         core.crash(signal_text(signal), 128 + signal);
       }},
      {"rt_sigaction", succeed},
      {"rt_sigprocmask", succeed},
      {"sched_yield", succeed},
      {"set_robust_list", succeed},
      {"rseq", decline},
      {"futex",
       [](LibcCore& core, Words words) -> Result {
         if ((static_cast<int>(words[1]) & FUTEX_CMD_MASK) != FUTEX_WAKE) {
           core.crash("a rank has one thread, but it waited for another");
         }
         return 0;
       }},
      {"getpid", identity},
      {"gettid", identity},
      {"set_tid_address", identity},
      {"getuid", user},
      {"geteuid", user},
      {"getgid", group},
      {"getegid", group},
      {"uname",
       [](LibcCore& core, Words words) -> Result {
         utsname names{"Toroid", "", "6.1.0", "", "ppc450", ""};
         std::snprintf(names.nodename, sizeof names.nodename, "node%u",
                       torus::index_of(core.seat().node));
         std::memcpy(core.writable(words[0], sizeof names).data(), &names, sizeof names);
         return 0;
       }},
      {"ugetrlimit",
       [](LibcCore& core, Words words) -> Result {
         core.store(words[1], limit_on<std::uint32_t>(words[0], core.seat().machine));
         return 0;
       }},
      {"prlimit64",
       [](LibcCore& core, Words words) -> Result {
         if (words[3] != 0) {
           core.store(words[3], limit_on<std::uint64_t>(words[1], core.seat().machine));
         }
         return words[2] != 0 ? -EPERM : 0;
       }},
      {"sysinfo",
       [](LibcCore& core, Words words) -> Result {
         core.store(words[0],
                    SystemFacts{{}, hal::abi::ram_end, core.space().heap().bytes(), {}, 1});
         return 0;
       }},
      {"getrandom",
       [](LibcCore& core, Words words) -> Result {
         std::uint64_t state = mix(core.clock()) + torus::index_of(core.rank());
         for (std::byte& byte : core.writable(words[0], words[1])) {
           state = mix(state + 1);
           byte = static_cast<std::byte>(state);
         }
         return words[1];
       }},
  };
}

}  // namespace toroid::sim::ppc
