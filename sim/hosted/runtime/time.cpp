// Clocks and sleeps, in simulated time.
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

#include "kernel/simulated_time.hpp"
#include "runtime.hpp"

using toroid::sim::billion;

namespace toroid::runtime {
namespace {

std::int64_t nanoseconds_on(clockid_t clock) { return sim::reading_of(clock, kernel().cycles()); }

timeval as_timeval(std::int64_t nanoseconds) {
  return {nanoseconds / billion, nanoseconds % billion / 1000};
}

void sleep_for(std::int64_t seconds, std::int64_t nanoseconds) {
  if (const std::uint64_t cycles = sim::cycles_in(seconds, nanoseconds); cycles > 0) {
    kernel().sleep(cycles);
  }
}

}  // namespace

std::int64_t elapsed_nanoseconds() { return nanoseconds_on(CLOCK_MONOTONIC); }
std::int64_t calendar_nanoseconds() { return nanoseconds_on(CLOCK_REALTIME); }

}  // namespace toroid::runtime

using namespace toroid::runtime;  // NOLINT(google-build-using-namespace): the rest must be global.

TOROID_STAND_IN int clock_gettime(clockid_t clock, timespec* now) noexcept {
  const std::int64_t nanoseconds = nanoseconds_on(clock);
  *now = {nanoseconds / billion, nanoseconds % billion};
  return 0;
}

TOROID_STAND_IN int timespec_get(timespec* now, int base) noexcept {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, now) == 0 ? base : 0;
}

TOROID_STAND_IN int gettimeofday(timeval* now, void* zone) noexcept {
  *now = as_timeval(calendar_nanoseconds());
  if (zone != nullptr) {
    *static_cast<struct timezone*>(zone) = {};
  }
  return 0;
}

TOROID_STAND_IN time_t time(time_t* also) noexcept {
  const time_t now = calendar_nanoseconds() / billion;
  if (also != nullptr) {
    *also = now;
  }
  return now;
}

TOROID_STAND_IN clock_t clock() noexcept {
  return elapsed_nanoseconds() / (billion / CLOCKS_PER_SEC);
}

TOROID_STAND_IN clock_t times(tms* spent) noexcept {
  const clock_t now = elapsed_nanoseconds() / (billion / sysconf(_SC_CLK_TCK));
  if (spent != nullptr) {
    *spent = {now, 0, 0, 0};
  }
  return now;
}

TOROID_STAND_IN int getrusage(int who, rusage* usage) noexcept {
  *usage = {};
  usage->ru_utime = as_timeval(who == RUSAGE_CHILDREN ? 0 : elapsed_nanoseconds());
  return 0;
}

TOROID_STAND_IN int clock_nanosleep(clockid_t clock, int flags, const timespec* span,
                                    timespec* /*left*/) {
  if (span->tv_sec < 0 || span->tv_nsec < 0 || span->tv_nsec >= billion) {
    return EINVAL;
  }
  const std::int64_t from = (flags & TIMER_ABSTIME) != 0 ? nanoseconds_on(clock) : 0;
  sleep_for(span->tv_sec - from / billion, span->tv_nsec - from % billion);
  return 0;
}

TOROID_STAND_IN int nanosleep(const timespec* span, timespec* left) {
  if (const int error = clock_nanosleep(CLOCK_MONOTONIC, 0, span, left); error != 0) {
    errno = error;
    return -1;
  }
  return 0;
}

TOROID_STAND_IN int usleep(useconds_t microseconds) {
  sleep_for(0, std::int64_t{microseconds} * 1000);
  return 0;
}

TOROID_STAND_IN unsigned sleep(unsigned seconds) {
  sleep_for(seconds, 0);
  return 0;
}
