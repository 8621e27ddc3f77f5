#include "job/ending/interruption.hpp"

#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <ctime>

namespace toroid::sim {
namespace {

std::atomic<int> first_signal = 0;
std::atomic<std::time_t> first_time = 0;

void note_signal(int signal) {
  // `timeout` sends its signal twice, and a closed pipe signals at every write.
  if (int none = 0; first_signal.compare_exchange_strong(none, signal)) {
    first_time = std::time(nullptr);
  } else if (signal != SIGPIPE && first_time != 0 && std::time(nullptr) > first_time + 1) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

void defer_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) {
      // Without SA_RESTART, so that a rank that is reading standard input comes back.
      action = {};
      action.sa_handler = note_signal;
      sigaction(signal, &action, nullptr);
    }
  }
}

int interruption() { return first_signal.load(std::memory_order_relaxed); }

std::string interruption_text(Tick when) {
  return fmt::format("interrupted by SIG{} at {:.3f} ms of simulated time",
                     sigabbrev_np(interruption()), seconds_at(when) * 1e3);
}

}  // namespace toroid::sim
