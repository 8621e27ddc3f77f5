// An allreduce round a ring of any group. Each member sends and combines only one vector's worth,
// so it suits long ones. The operation must commute.
#pragma once

#include "collectives/executor.hpp"
#include "collectives/reduction.hpp"

namespace toroid::msg {

/// Each share of the vector goes round once to be combined, and once more to be handed out.
class RingAllreduce final : public Schedule {
 public:
  RingAllreduce(Executor& lender, const Reduction& reduction);
  bool next_round(Executor& round) override;

 private:
  struct Share {
    std::size_t offset, bytes, count;
  };

  [[nodiscard]] Share share(std::uint32_t index, std::uint32_t shares) const;

  Reduction reduction_;
  Scratch incoming_;
  std::uint32_t step_ = 0;
};

}  // namespace toroid::msg
