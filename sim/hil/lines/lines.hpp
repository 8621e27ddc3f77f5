// All that a run learns of the world outside, time included. The rest of `toroid hil` is
// repeatable, so a record of these calls is enough to replay it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hil/bench.hpp"

namespace toroid::sim::hil {

struct Arrival {
  enum class What : std::uint8_t { opened, bytes, closed };

  std::size_t line;  ///< An index into Bench::remotes.
  What what;
  std::string text;  ///< The bytes, or why the line is closed.
};

class Lines {
 public:
  Lines() = default;
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;
  virtual ~Lines() = default;

  /// Each line will be reported as opened or, if it cannot be, as closed.
  virtual void begin_case(const std::string& name) = 0;
  virtual void end_case(bool passed) = 0;

  /// With `wait`, it gives something a few milliseconds to arrive.
  virtual std::vector<Arrival> listen(bool wait) = 0;

  /// Never waits.
  virtual void transmit(std::size_t line, std::string_view bytes) = 0;

  /// Since the case's commands ran. It changes only in `listen`.
  [[nodiscard]] virtual Milliseconds now() const = 0;
};

}  // namespace toroid::sim::hil
