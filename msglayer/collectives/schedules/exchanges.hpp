// Schedules that move one block for each member. None moves a member's block to itself.
#pragma once

#include "collectives/executor.hpp"

namespace toroid::msg {

/// A buffer with a block for each member: of equal length and in order, unless `counts` is given.
struct Blocks {
  std::byte* base;
  std::size_t element_bytes;
  std::size_t count;
  const int* counts;
  const int* displacements;
  /// If the blocks are not plain bytes, this describes each, and `base` means nothing.
  const Cargo* listed = nullptr;

  [[nodiscard]] Cargo of(std::uint32_t member) const;

  [[nodiscard]] std::size_t bytes_of(std::uint32_t member) const {
    return (counts != nullptr ? static_cast<std::size_t>(counts[member]) : count) * element_bytes;
  }

  [[nodiscard]] std::byte* at(std::uint32_t member) const {
    if (counts == nullptr) {
      return base + member * count * element_bytes;
    }
    return base + displacements[member] * static_cast<std::ptrdiff_t>(element_bytes);
  }
};

/// Gather or scatter, straight between the root and each other member.
class Star final : public Schedule {
 public:
  enum class Flow : std::uint8_t { to_root, from_root };

  /// The root uses `blocks`, and the others `own`.
  Star(Flow flow, std::uint32_t root, const Blocks& blocks, const Cargo& own)
      : flow_{flow}, root_{root}, blocks_{blocks}, own_{own} {}
  bool next_round(Executor& round) override;

 private:
  Flow flow_;
  std::uint32_t root_;
  Blocks blocks_;
  Cargo own_;
  std::uint32_t step_ = 1;
};

/// Each member's block must be in its place already.
class RingAllgather final : public Schedule {
 public:
  explicit RingAllgather(const Blocks& blocks) : blocks_{blocks} {}
  bool next_round(Executor& round) override;

 private:
  Blocks blocks_;
  std::uint32_t step_ = 0;
};

/// The same for blocks of equal length, in rounds that each move twice as many as the last.
class DoublingAllgather final : public Schedule {
 public:
  explicit DoublingAllgather(const Blocks& blocks) : blocks_{blocks} {}
  bool next_round(Executor& round) override;

 private:
  /// Listed blocks that follow each other, as the data of one message.
  struct Row final : Packer {
    void pack(std::size_t offset, std::byte* to, std::size_t bytes) const override;
    void unpack(std::size_t offset, const std::byte* from, std::size_t bytes) const override;
    void release() override {}

    const Cargo* blocks;
  };

  [[nodiscard]] Cargo row_of(std::uint32_t first, std::uint32_t count);

  Blocks blocks_;
  std::array<Row, 4> rows_;  // a round needs no more
  unsigned rows_made_ = 0;
  std::uint32_t held_ = 1;
};

class ShiftedAlltoall final : public Schedule {
 public:
  ShiftedAlltoall(const Blocks& outgoing, const Blocks& incoming)
      : outgoing_{outgoing}, incoming_{incoming} {}
  bool next_round(Executor& round) override;

 private:
  Blocks outgoing_, incoming_;
  std::uint32_t step_ = 1;
};

/// All-to-all in place: members swap blocks in pairs, through room for one block.
class PairwiseSwap final : public Schedule {
 public:
  PairwiseSwap(Executor& lender, const Blocks& blocks);
  bool next_round(Executor& round) override;

 private:
  Blocks blocks_;
  Scratch outgoing_;
  std::uint32_t step_ = 0;
};

}  // namespace toroid::msg
