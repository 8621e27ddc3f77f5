// A run of a program, as its statistics tell it.
#pragma once

#include <string>
#include <vector>

#include "observe/findings/counters.hpp"

namespace toroid::sim {

struct RecordedRun {
  std::string file;
  std::vector<std::string> program, complaints;
  torus::Shape shape;
  std::string mode;
  std::vector<torus::Place> places;  ///< Of each rank.
  int status = 0;
  Tick end{};
  std::uint64_t link_beats = 0;
  std::uint64_t retransmissions = 0;
  Counters counters;

  /// None in a file of format 1.
  [[nodiscard]] std::size_t periods() const {
    return counters.period_ticks == 0 ? 0 : count_of(end) / counters.period_ticks + 1;
  }

  [[nodiscard]] std::uint64_t ticks_in(std::size_t period) const {
    return std::min(counters.period_ticks, count_of(end) + 1 - period * counters.period_ticks);
  }
};

}  // namespace toroid::sim
