// Sums over time and over a range of values, which stay small however long a run is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/tick.hpp"

namespace toroid::sim {

/// How a run is cut into periods. Each has 2^shift ticks, though the last may end early.
struct Periods {
  static constexpr std::size_t most = 64;

  /// The shortest that cover the ticks up to and including `end` in at most `limit` periods.
  static Periods covering(Tick end, std::size_t limit);

  unsigned shift = 0;
  std::size_t count = 0;
};

/// A sum for each period. Periods double in length as the run goes on.
class Series {
 public:
  void add(Tick at, std::uint64_t amount) {
    if (count_of(at) >> shift_ != open_period_) {
      open(at);
    }
    open_sum_ += amount;
  }

  /// Adds one for each tick from `start` up to but not including `end`.
  void cover(Tick start, Tick end) {
    while (start < end) {
      add(start, 0);
      const Tick next = std::min(end, Tick{std::uint64_t{open_period_ + 1} << shift_});
      open_sum_ += next - start;
      start = next;
    }
  }

  /// Completes `sums`. Anything later than the last period joins it.
  void recut(const Periods& periods);

  /// Both must have been cut alike.
  Series& operator+=(const Series& other);

  [[nodiscard]] std::uint64_t total() const;
  [[nodiscard]] std::uint64_t at(std::size_t period) const {
    return period < sums.size() ? sums[period] : 0;
  }

  std::vector<std::uint64_t> sums;  ///< Less any zeroes at the end.

 private:
  void open(Tick at);
  void close();

  // The latest period's sum is kept here, where the host's cache is likelier to have it.
  std::uint64_t open_sum_ = 0;
  unsigned open_period_ = 0;
  unsigned shift_ = 0;
};

/// Small values have a bin each. After them, each doubling has four.
struct Histogram {
  static std::size_t bin_of(std::uint64_t value);
  static std::uint64_t least_in(std::size_t bin);

  void add(std::uint64_t value);
  Histogram& operator+=(const Histogram& other);

  [[nodiscard]] std::uint64_t count() const;

  std::vector<std::uint64_t> bins;
  std::uint64_t sum = 0;
};

}  // namespace toroid::sim
