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

/// Copies part of a result, once the schedules above it have ended.
class CopyOut final : public Schedule {
 public:
  CopyOut(void* to, const void* from, std::size_t bytes) : to_{to}, from_{from}, bytes_{bytes} {}

  bool next_round(Executor& /*round*/) override {
    hal::copy(to_, from_, bytes_);
    return false;
  }

 private:
  void* to_;
  const void* from_;
  std::size_t bytes_;
};

}  // namespace toroid::msg
