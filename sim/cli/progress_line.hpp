// A line on the terminal that shows a long run is alive. Where standard error is not a terminal, or
// the run is short, it prints nothing.
#pragma once

#include <chrono>
#include <string_view>

#include "model/tick.hpp"

namespace toroid::sim {

class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  /// Cheap enough to call at every tick.
  void update(Tick now) {
    if (on_terminal_ && ++calls_ % calls_per_look == 0) {
      draw_if_due(now);
    }
  }

  /// For work that has no ticks to count.
  void show(std::string_view text);

  /// Call before printing anything else.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr unsigned calls_per_look = 16;

  void draw_if_due(Tick now);

  bool on_terminal_;
  bool showing_ = false;
  unsigned calls_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::seconds{1};
};

}  // namespace toroid::sim
