// The reception counters that tell when the replies to remote gets have landed.
#pragma once

#include <array>

#include "core/layout.hpp"
#include "core/operation.hpp"

namespace toroid::msg {

class GetCounters {
 public:
  GetCounters(unsigned core, const hal::Tuning& tuning);

  [[nodiscard]] bool has_free() const { return free_ != 0; }

  /// One must be free. `operation` is done when `bytes` have been put at the returned location.
  [[nodiscard]] dma::Location expect(Operation& operation, void* buffer, std::uint32_t bytes);

  [[nodiscard]] Backlog& backlog() { return backlog_; }
  [[nodiscard]] bool has_work() const { return busy_ != 0; }
  unsigned advance(Engine& engine);

 private:
  unsigned core_;
  std::uint32_t free_;
  std::uint32_t busy_ = 0;
  std::uint16_t next_key_;
  Backlog backlog_;
  std::array<Operation*, layout::get_counters> users_{};
};

}  // namespace toroid::msg
