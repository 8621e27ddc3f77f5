// Schedules whose rounds double or halve a distance. They suit any group, and take log2(size)
// rounds.
#pragma once

#include "collectives/executor.hpp"
#include "collectives/reduction.hpp"

namespace toroid::msg {

class DisseminationBarrier final : public Schedule {
 public:
  bool next_round(Executor& round) override;

 private:
  std::uint32_t distance_ = 1;
};

class BinomialBroadcast final : public Schedule {
 public:
  BinomialBroadcast(const Group& group, std::uint32_t root, const Cargo& cargo);
  bool next_round(Executor& round) override;

 private:
  Cargo cargo_;
  std::uint32_t position_;  // counted from the root
  std::uint32_t distance_;
  bool has_data_;
};

/// The output matters only at the root.
class BinomialReduce final : public Schedule {
 public:
  BinomialReduce(Executor& lender, std::uint32_t root, const Reduction& reduction);
  bool next_round(Executor& round) override;

 private:
  Reduction reduction_;
  Scratch incoming_, partial_;
  const void* so_far_;
  std::uint32_t root_;
  std::uint32_t distance_ = 1;
  std::uint32_t operand_from_ = Group::nobody;
};

/// Both partners of an exchange put the lower member's operand on the left, so all get the same
/// bits.
class DoublingAllreduce final : public Schedule {
 public:
  DoublingAllreduce(Executor& lender, const Reduction& reduction);
  bool next_round(Executor& round) override;

 private:
  enum class Phase : std::uint8_t { fold, exchange, finished };

  void receive_operand(Executor& round, std::uint32_t from);
  void combine_operand(std::uint32_t self);

  Reduction reduction_;
  Scratch incoming_;
  const void* so_far_;
  std::uint32_t exchangers_;  // a power of two
  std::uint32_t pairs_;       // of the first members, in which the even one sits out
  std::uint32_t distance_ = 1;
  std::uint32_t operand_from_ = Group::nobody;
  Phase phase_ = Phase::fold;
};

class DoublingScan final : public Schedule {
 public:
  DoublingScan(Executor& lender, const Reduction& reduction, bool inclusive)
      : reduction_{reduction},
        incoming_{lender, reduction.bytes},
        partial_{lender, reduction.bytes},
        inclusive_{inclusive} {}
  bool next_round(Executor& round) override;

 private:
  Reduction reduction_;
  Scratch incoming_, partial_;
  std::uint32_t distance_ = 1;
  bool inclusive_;
};

}  // namespace toroid::msg
