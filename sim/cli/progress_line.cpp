#include "cli/progress_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

namespace toroid::sim {

ProgressLine::ProgressLine() : on_terminal_{isatty(STDERR_FILENO) != 0} {}

void ProgressLine::show(std::string_view text) {
  if (on_terminal_) {
    showing_ = true;
    fmt::print(stderr, "\r\033[Ktoroid: {}", text);
  }
}

void ProgressLine::erase() {
  if (std::exchange(showing_, false)) {
    std::fputs("\r\033[K", stderr);
  }
}

void ProgressLine::draw_if_due(Tick now) {
  const Clock::time_point wall = Clock::now();
  if (wall >= next_draw_) {
    next_draw_ = wall + std::chrono::milliseconds{250};
    show(fmt::format("{:.3f} ms simulated ({} ticks) in {:.0f} s", seconds_at(now) * 1e3,
                     count_of(now), std::chrono::duration<double>{wall - start_}.count()));
  }
}

}  // namespace toroid::sim
