// The reception counters that tell when the replies to remote gets have landed.
#pragma once

#include <array>

#include "core/operation.hpp"
#include "core/resources/layout.hpp"

namespace toroid::msg {

class GetCounters {
 public:
  GetCounters(unsigned core, const hal::Tuning& tuning);

  [[nodiscard]] bool has_free() const { return free_ != 0; }

  /// One must be free. `operation` is done when `bytes` have been put at the returned location.
  [[nodiscard]] dma::Location expect(Operation& operation, void* buffer, std::uint32_t bytes);

  [[nodiscard]] Backlog& backlog() { return backlog_; }
  [[nodiscard]] bool has_work() const { return busy_ != 0; }
  /// A bit for each counter that has reached 0.
  [[nodiscard]] std::uint32_t landed() const;
  /// Finishes their operations, in the order that they began.
  unsigned retire(Engine& engine, std::uint32_t landed);

 private:
  unsigned core_;
  std::uint32_t free_;
  std::uint32_t busy_ = 0;
  std::uint16_t next_key_;
  Backlog backlog_;
  struct User {
    Operation* operation;
    unsigned index;
  };
  std::array<User, layout::get_counters> users_{};  // the oldest first
  unsigned user_count_ = 0;
};

}  // namespace toroid::msg
