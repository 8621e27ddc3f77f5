// Lets a command that holds children and devices clear them away before it ends.
#pragma once

#include <csignal>
#include <initializer_list>

namespace toroid::sim::hil {

inline volatile std::sig_atomic_t stop_signalled = 0;

/// From now on, SIGINT, SIGTERM and SIGHUP only make `stop_requested` true. SIGPIPE is ignored.
inline void catch_stop_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, [](int) { stop_signalled = 1; });
  }
}

inline bool stop_requested() { return stop_signalled != 0; }

}  // namespace toroid::sim::hil
