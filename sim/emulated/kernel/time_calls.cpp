// Clocks and sleeps, in simulated time.
#include <sys/resource.h>

#include <cerrno>

#include "emulated/kernel/libc_core.hpp"
#include "kernel/simulated_time.hpp"

namespace toroid::sim::ppc {
namespace {

constexpr std::int64_t clock_ticks_per_second = 100;

/// A timespec or a timeval, of either width.
template <typename Field>
struct Time {
  Field seconds;
  Field fraction;
};

template <typename Field>
Time<Field> split(std::int64_t nanoseconds, std::int64_t unit = 1) {
  return {static_cast<Field>(nanoseconds / billion),
          static_cast<Field>(nanoseconds % billion / unit)};
}

struct Usage {
  Time<std::int32_t> user;
  std::array<std::int32_t, 16> others;
};

}  // namespace

std::int64_t LibcCore::nanoseconds_on(std::uint32_t clock) {
  return reading_of(static_cast<clockid_t>(clock), cycles());
}

template <typename Field>
LibcCore::Result LibcCore::sleep_on(const Arguments& arguments) {
  const auto span = load<Time<Field>>(arguments[2]);
  // The upper half of a wide fraction is padding.
  const auto nanoseconds = static_cast<std::int32_t>(span.fraction);
  if (span.seconds < 0 || nanoseconds < 0 || nanoseconds >= billion) {
    return -EINVAL;
  }
  const std::int64_t from = (arguments[1] & TIMER_ABSTIME) != 0 ? nanoseconds_on(arguments[0]) : 0;
  read_interrupt_mask();
  sleep(cycles_in(span.seconds - from / billion, nanoseconds - from % billion));
  return 0;
}

LibcCore::Servers LibcCore::time_calls() {
  using Words = const Arguments&;
  return {
      {"clock_gettime64",
       [](LibcCore& core, Words words) -> Result {
         core.store(words[1], split<std::int64_t>(core.nanoseconds_on(words[0])));
         return 0;
       }},
      {"clock_getres_time64",
       [](LibcCore& core, Words words) -> Result {
         if (words[1] != 0) {
           core.store(words[1], split<std::int64_t>(1));
         }
         return 0;
       }},
      {"clock_nanosleep",
       [](LibcCore& core, Words words) { return core.sleep_on<std::int32_t>(words); }},
      {"clock_nanosleep_time64",
       [](LibcCore& core, Words words) { return core.sleep_on<std::int64_t>(words); }},
      {"gettimeofday",
       [](LibcCore& core, Words words) -> Result {
         if (words[0] != 0) {
           core.store(words[0], split<std::int32_t>(core.nanoseconds_on(CLOCK_REALTIME), 1000));
         }
         if (words[1] != 0) {
           core.store(words[1], std::uint64_t{0});
         }
         return 0;
       }},
      {"time",
       [](LibcCore& core, Words words) -> Result {
         const auto now = split<std::int32_t>(core.nanoseconds_on(CLOCK_REALTIME)).seconds;
         if (words[0] != 0) {
           core.store(words[0], now);
         }
         return now;
       }},
      {"times",
       [](LibcCore& core, Words words) -> Result {
         const auto now = static_cast<std::uint32_t>(core.nanoseconds_on(CLOCK_MONOTONIC) /
                                                     (billion / clock_ticks_per_second));
         if (words[0] != 0) {
           core.store(words[0], std::array<std::uint32_t, 4>{now});
         }
         return now;
       }},
      {"getrusage",
       [](LibcCore& core, Words words) -> Result {
         const bool of_children = static_cast<int>(words[0]) == RUSAGE_CHILDREN;
         const std::int64_t spent = of_children ? 0 : core.nanoseconds_on(CLOCK_MONOTONIC);
         core.store(words[1], Usage{split<std::int32_t>(spent, 1000), {}});
         return 0;
       }},
  };
}

}  // namespace toroid::sim::ppc
