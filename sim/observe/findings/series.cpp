#include "observe/findings/series.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace toroid::sim {
namespace {

constexpr unsigned bins_in_a_doubling = 4;

void add_at(std::vector<std::uint64_t>& sums, std::size_t index, std::uint64_t amount) {
  if (index >= sums.size()) {
    sums.resize(index + 1);
  }
  sums[index] += amount;
}

void add_each(std::vector<std::uint64_t>& sums, const std::vector<std::uint64_t>& more) {
  for (std::size_t index = 0; index < more.size(); ++index) {
    add_at(sums, index, more[index]);
  }
}

}  // namespace

Periods Periods::covering(Tick end, std::size_t limit) {
  const auto shift = static_cast<unsigned>(std::bit_width(count_of(end) / limit));
  return {shift, (count_of(end) >> shift) + 1};
}

void Series::open(Tick at) {
  close();
  if (count_of(at) >> shift_ >= Periods::most) {
    recut(Periods::covering(at, Periods::most));
  }
  open_period_ = static_cast<unsigned>(count_of(at) >> shift_);
}

void Series::close() {
  if (open_sum_ != 0) {
    add_at(sums, open_period_, std::exchange(open_sum_, 0));
  }
}

void Series::recut(const Periods& periods) {
  close();
  open_period_ = 0;
  if (periods.shift == shift_ && sums.size() <= periods.count) {
    return;
  }
  std::vector<std::uint64_t> cut;
  cut.reserve(sums.size());
  for (std::size_t period = 0; period < sums.size(); ++period) {
    if (sums[period] != 0) {
      add_at(cut, std::min(period << shift_ >> periods.shift, periods.count - 1), sums[period]);
    }
  }
  sums = std::move(cut);
  shift_ = periods.shift;
}

Series& Series::operator+=(const Series& other) {
  add_each(sums, other.sums);
  return *this;
}

std::uint64_t Series::total() const { return std::reduce(sums.begin(), sums.end(), open_sum_); }

std::size_t Histogram::bin_of(std::uint64_t value) {
  const auto doublings = static_cast<unsigned>(std::bit_width(value / (2 * bins_in_a_doubling)));
  return doublings * bins_in_a_doubling + (value >> doublings);
}

std::uint64_t Histogram::least_in(std::size_t bin) {
  const std::size_t doublings = std::max<std::size_t>(bin / bins_in_a_doubling, 1) - 1;
  return (bin - doublings * bins_in_a_doubling) << doublings;
}

void Histogram::add(std::uint64_t value) {
  add_at(bins, bin_of(value), 1);
  sum += value;
}

Histogram& Histogram::operator+=(const Histogram& other) {
  add_each(bins, other.bins);
  sum += other.sum;
  return *this;
}

std::uint64_t Histogram::count() const { return std::reduce(bins.begin(), bins.end()); }

}  // namespace toroid::sim
