// Sums floats or doubles on an ALU that has only integers. Each addend becomes a long fixed-point
// number, so nothing is lost, and the total is rounded once, to the nearest.
#pragma once

#include "collective_net/encodings.hpp"

namespace toroid::tree {

/// An operand holds a window on the 2,100 or so bits that a double can reach. A few elements try a
/// usual window first, and take one trip if all fit. Otherwise one trip surveys the exponents, and
/// the next has the window that they need.
class ExactSum final : Codec {
 public:
  ExactSum(std::uint32_t element_bytes, const Vectors& vectors, std::uint32_t members);

  Progress advance(const Port& port);

 private:
  enum class Trip : std::uint8_t { usual, survey, exact };

  /// The widest sum is too long for one operand, and goes as two.
  using Longest = std::array<std::uint32_t, batch_words + hal::tree_size::line_words>;

  /// An element as its sign, and `magnitude << position` in units of the least subnormal.
  struct Parts {
    std::uint64_t magnitude;
    std::uint32_t position;
    bool negative;
    bool finite;
  };

  const void* encode(std::size_t first, std::uint32_t count, std::uint32_t* staging) override;
  void decode(std::size_t first, std::uint32_t count, std::uint32_t* results) override;

  void start(Trip trip);
  void survey(std::uint32_t* line) const;
  void fit_window(const std::uint32_t* line);
  [[nodiscard]] Parts parts_of(std::size_t index) const;
  void spell(const Parts& parts, std::uint32_t* words) const;
  [[nodiscard]] std::uint64_t rounded(std::uint32_t* words, std::uint32_t count) const;
  void store(std::size_t index, std::uint32_t* words) const;

  [[nodiscard]] bool is_split() const { return words_ > batch_words; }
  [[nodiscard]] std::uint32_t reach() const;

  Vectors vectors_;
  std::uint32_t members_;
  std::uint32_t precision_;     // bits of a significand, with the hidden one
  std::uint32_t top_exponent_;  // that of infinity
  Trip trip_;
  bool missed_ = false;
  // An operand may start with counts of what the window cannot hold.
  std::uint32_t tally_words_ = 0;
  std::uint32_t lowest_word_;
  std::uint32_t words_;  // NOLINT(modernize-use-default-member-init): from a private constant.
  Combine combine_;
  Longest halves_;
};

}  // namespace toroid::tree
