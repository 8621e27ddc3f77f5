// Takes a vector of operands from each member of a class through the ALU, and brings the results
// back.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "collective_net/port.hpp"

namespace toroid::tree {

/// Turns a member's data into operands, and results into data. Both go through the vector in order,
/// a batch at a time, and no result comes before its operand has gone: the data may be in place.
class Codec {
 public:
  static constexpr std::uint32_t batch_words =
      hal::tree_size::packet_lines * hal::tree_size::line_words;
  using Batch = std::array<std::uint32_t, batch_words>;

  /// Returns whole lines that begin with the operands: `staging`, or any that it has already.
  virtual const void* encode(std::size_t first, std::uint32_t count, std::uint32_t* staging) = 0;

  /// Where the results' lines can go as they are; null if they are to be decoded.
  virtual void* landing(std::size_t /*first*/) { return nullptr; }
  virtual void decode(std::size_t first, std::uint32_t count, std::uint32_t* results) = 0;

 protected:
  ~Codec() = default;

  // For data that are operands as they stand, a word each.
  static constexpr std::uint32_t word_bytes = sizeof(std::uint32_t);
  static constexpr std::uint32_t batch_bytes = sizeof(Batch);
  static std::size_t words_for(std::size_t bytes) { return (bytes + word_bytes - 1) / word_bytes; }
  /// The bytes of a vector that a batch of its words covers. Only the last batch may be short.
  static std::size_t bytes_of_batch(std::size_t all_bytes, std::size_t first_word) {
    return std::min<std::size_t>(batch_bytes, all_bytes - first_word * word_bytes);
  }
};

class Combine {
 public:
  /// A member that is `silent` gets no results, and is done when its operands have gone.
  void start(std::uint32_t op, std::uint32_t operand_words, std::size_t count, bool silent) {
    header_ = {op, operand_words, silent};
    operand_words_ = operand_words;
    batch_ = Codec::batch_words / operand_words;
    count_ = count;
    sent_ = 0;
    received_ = silent ? count : 0;
    lines_held_ = 0;
  }

  Progress advance(const Port& port, Codec& codec);

 private:
  Header header_;
  std::uint32_t operand_words_;
  std::uint32_t batch_;
  std::size_t count_;
  std::size_t sent_;
  std::size_t received_;
  std::uint32_t lines_held_;
  Codec::Batch results_;
};

}  // namespace toroid::tree
