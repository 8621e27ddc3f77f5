// Reductions that take one trip through the ALU, which knows only OR, AND, XOR, and the maximum and
// sum of unsigned numbers.
#pragma once

#include "collective_net/combine.hpp"
#include "collective_net/operator.hpp"

namespace toroid::tree {

struct Number {
  enum class Kind : std::uint8_t { natural, integer, real };

  Kind kind;
  std::uint8_t bytes;  ///< 1, 2, 4 or 8.
};

/// One member's part. `output` may be `input`, or null if this member wants no result.
struct Vectors {
  const void* input;
  void* output;
  std::size_t count;
};

/// How the elements of one reduction become operands.
struct Encoding {
  /// Flips bits so that the number that should win has the greatest key.
  struct Order {
    std::uint64_t always;
    std::uint64_t if_negative;
  };

  struct Form {
    std::uint8_t element_bytes;
    std::uint8_t operand_words;
    void (*encode)(const Order& order, const void* elements, std::uint32_t* words,
                   std::uint32_t count);
    void (*decode)(const Order& order, const std::uint32_t* words, void* elements,
                   std::uint32_t count);
  };

  Encoding(Operator op, Number number);

  std::uint32_t alu;
  const Form* form;
  const Order* order;
  bool is_plain;  ///< The data would do as operands, just as they are.
};

/// Any operation but the product, and the sum of reals, for which there is ExactSum.
class Encoded final : Codec {
 public:
  Encoded(Operator op, Number number, const Vectors& vectors);

  Progress advance(const Port& port) { return combine_.advance(port, *this); }

 private:
  const void* encode(std::size_t first, std::uint32_t count, std::uint32_t* staging) override;
  void* landing(std::size_t first) override;
  void decode(std::size_t first, std::uint32_t count, std::uint32_t* results) override;

  const std::byte* input_;
  std::byte* output_;
  std::size_t bytes_;
  Encoding encoding_;
  Combine combine_;
};

/// The same, but quicker, for so few elements that their operands surely fit one line.
class EncodedLine {
 public:
  static constexpr std::size_t most_elements = 2;

  EncodedLine(Operator op, Number number, const Vectors& vectors);

  Progress advance(const Port& port);

 private:
  Encoding encoding_;
  void* output_;
  std::uint32_t count_;
  bool sent_ = false;
  hal::Line line_;
};

}  // namespace toroid::tree
