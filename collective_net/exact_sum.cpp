#include "collective_net/exact_sum.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "hal/bytes.hpp"

namespace toroid::tree {
namespace {

/// The words that start an operand, each a count of members. A NaN counts as both infinities.
enum Tally : std::uint8_t { plus_infinities, minus_infinities, minus_zeroes, misfits, tallies };

/// The words of a survey, of which the ALU keeps the greatest.
enum Survey : std::uint8_t { highest, lowest_inverted, any_special };

constexpr std::uint32_t word_bits = 32;
constexpr std::uint32_t double_precision = std::numeric_limits<double>::digits;

/// It holds every float, and doubles from about 1e-46 to 1e46.
constexpr std::uint32_t usual_words = 16;
constexpr std::uint32_t usual_lowest_word = 27;

/// In the first half of a split sum, this word catches the carries.
constexpr std::uint32_t guard_word = Codec::batch_words - 1;

void negate(std::uint32_t* words, const std::uint32_t* end) {
  for (std::uint32_t carry = 1; words != end; ++words) {
    *words = ~*words + carry;
    carry &= *words == 0 ? 1 : 0;
  }
}

}  // namespace

ExactSum::ExactSum(std::uint32_t element_bytes, const Vectors& vectors, std::uint32_t members)
    : vectors_{vectors},
      members_{members},
      precision_{element_bytes == sizeof(double) ? double_precision
                                                 : std::numeric_limits<float>::digits},
      top_exponent_{(1U << (8 * element_bytes - precision_)) - 1},
      tally_words_{tallies},
      lowest_word_{element_bytes == sizeof(double) ? usual_lowest_word : 0},
      words_{usual_words} {
  // They must all be in one batch, so that no input has been overwritten if one does not fit.
  start(vectors.count <= batch_words / usual_words ? Trip::usual : Trip::survey);
}

void ExactSum::start(Trip trip) {
  trip_ = trip;
  if (trip == Trip::survey) {
    combine_.start(hal::tree_op::max, 1, 1, false);
  } else {
    combine_.start(hal::tree_op::add, std::min(words_, batch_words),
                   vectors_.count * (is_split() ? 2 : 1),
                   trip == Trip::exact && vectors_.output == nullptr);
  }
}

Progress ExactSum::advance(const Port& port) {
  const Progress progress = combine_.advance(port, *this);
  if (progress != Progress::done || trip_ == Trip::exact || (trip_ == Trip::usual && !missed_)) {
    return progress;
  }
  start(trip_ == Trip::usual ? Trip::survey : Trip::exact);
  return Progress::some;
}

/// The bits that a sum may take from the position of its greatest addend upward, with its sign.
std::uint32_t ExactSum::reach() const {
  return precision_ + static_cast<std::uint32_t>(std::bit_width(members_)) + 1;
}

ExactSum::Parts ExactSum::parts_of(std::size_t index) const {
  Parts parts{};
  std::uint32_t exponent = 0;
  const auto split = [&](auto bits, std::uint32_t fraction_bits) {
    const auto hidden = decltype(bits){1} << fraction_bits;
    exponent = static_cast<std::uint32_t>(bits >> fraction_bits) & top_exponent_;
    parts.finite = exponent != top_exponent_;
    parts.negative = bits >> (8 * sizeof bits - 1) != 0;
    parts.magnitude = (bits & (hidden - 1)) | (exponent != 0 && parts.finite ? hidden : 0);
  };
  if (precision_ == double_precision) {
    split(static_cast<const std::uint64_t*>(vectors_.input)[index], double_precision - 1);
  } else {
    split(static_cast<const std::uint32_t*>(vectors_.input)[index],
          std::numeric_limits<float>::digits - 1);
  }
  parts.position = std::max(exponent, 1U) - 1;
  return parts;
}

void ExactSum::survey(std::uint32_t* line) const {
  line[highest] = line[lowest_inverted] = line[any_special] = 0;
  for (std::size_t index = 0; index < vectors_.count; ++index) {
    const Parts parts = parts_of(index);
    if (parts.finite && parts.magnitude != 0) {
      line[highest] = std::max(line[highest], parts.position);
      line[lowest_inverted] = std::max(line[lowest_inverted], ~parts.position);
    } else if (!parts.finite || parts.negative) {
      line[any_special] = 1;
    }
  }
}

[[gnu::cold]] void ExactSum::fit_window(const std::uint32_t* line) {
  tally_words_ = line[any_special] != 0 ? tallies : 0;
  lowest_word_ = std::min(~line[lowest_inverted], line[highest]) / word_bits;
  const std::uint32_t end = (line[highest] + reach() + word_bits - 1) / word_bits;
  words_ = tally_words_ + end - lowest_word_;
  words_ = words_ <= 4 ? 4 : lines_for(words_) * hal::tree_size::line_words;
}

void ExactSum::spell(const Parts& parts, std::uint32_t* words) const {
  __builtin_memset(words, 0, words_ * sizeof *words);
  const std::uint32_t offset = parts.position - lowest_word_ * word_bits;
  if (!parts.finite) {
    words[plus_infinities] = parts.magnitude != 0 || !parts.negative ? 1 : 0;
    words[minus_infinities] = parts.magnitude != 0 || parts.negative ? 1 : 0;
  } else if (parts.magnitude == 0) {
    if (parts.negative) {
      words[minus_zeroes] = 1;
    }
  } else if (parts.position < lowest_word_ * word_bits ||
             offset + reach() > (words_ - tally_words_) * word_bits) {
    words[misfits] = 1;
  } else {
    std::uint32_t* const at = words + tally_words_ + offset / word_bits;
    const std::uint64_t low = std::uint64_t{hal::low_word(parts.magnitude)} << offset % word_bits;
    const std::uint64_t high = std::uint64_t{hal::high_word(parts.magnitude)} << offset % word_bits;
    // The upper words may be past the window, and then they are 0.
    const auto last = static_cast<std::size_t>(words + words_ - 1 - at);
    at[std::min<std::size_t>(2, last)] = hal::high_word(high);
    at[std::min<std::size_t>(1, last)] = hal::high_word(low) | hal::low_word(high);
    at[0] = hal::low_word(low);
    if (parts.negative) {
      negate(at, words + words_);
    }
  }
}

/// The bits of the real that is nearest to a magnitude, or of the even one if two are.
std::uint64_t ExactSum::rounded(std::uint32_t* words, std::uint32_t count) const {
  while (count != 0 && words[count - 1] == 0) {
    --count;
  }
  if (count == 0) {
    return 0;
  }
  const auto from_top = [&](std::uint32_t depth) {
    return depth < count ? words[count - 1 - depth] : 0;
  };
  const auto spare = static_cast<std::uint32_t>(std::countl_zero(from_top(0)));
  const std::uint64_t third = std::uint64_t{from_top(2)} << spare;
  std::uint32_t below = hal::low_word(third);
  for (std::uint32_t index = 0; index + 3 < count; ++index) {
    below |= words[index];
  }
  const std::uint64_t top =
      hal::joined(from_top(0), from_top(1)) << spare | hal::high_word(third) | (below != 0 ? 1 : 0);

  const std::uint32_t length = (lowest_word_ + count) * word_bits - spare;
  const std::uint32_t kept = std::min(length, precision_);
  const std::uint64_t significand = top >> (64 - kept);
  const bool rounds_up = (top << kept | (significand & 1)) > std::uint64_t{1} << 63;
  // The hidden bit adds one to the exponent, and rounding may carry into it.
  const std::uint64_t exponent = std::min(length - kept, top_exponent_);
  return std::min((exponent << (precision_ - 1)) + significand + (rounds_up ? 1 : 0),
                  std::uint64_t{top_exponent_} << (precision_ - 1));
}

void ExactSum::store(std::size_t index, std::uint32_t* words) const {
  const bool tallied = tally_words_ != 0;
  bool negative = false;
  std::uint64_t bits = 0;
  if (tallied && (words[plus_infinities] | words[minus_infinities]) != 0) {
    negative = words[plus_infinities] == 0;
    const std::uint32_t is_nan = !negative && words[minus_infinities] != 0 ? 1 : 0;
    bits = std::uint64_t{2 * top_exponent_ + is_nan} << (precision_ - 2);
  } else if (tallied && words[minus_zeroes] == members_) {
    negative = true;
  } else {
    negative = words[words_ - 1] >> (word_bits - 1) != 0;
    if (negative) {
      negate(words + tally_words_, words + words_);
    }
    bits = rounded(words + tally_words_, words_ - tally_words_);
  }
  const std::uint32_t sign = negative ? 1U << (word_bits - 1) : 0;
  if (precision_ == double_precision) {
    static_cast<std::uint64_t*>(vectors_.output)[index] = bits | hal::joined(sign, 0);
  } else {
    static_cast<std::uint32_t*>(vectors_.output)[index] = hal::low_word(bits) | sign;
  }
}

const void* ExactSum::encode(std::size_t first, std::uint32_t count, std::uint32_t* staging) {
  if (trip_ == Trip::survey) {
    survey(staging);
  } else if (is_split()) {
    Longest whole;
    spell(parts_of(first / 2), whole.data());
    const bool is_upper = first % 2 != 0;
    hal::copy(staging, whole.data() + (is_upper ? guard_word : 0),
              (is_upper ? words_ - guard_word : guard_word) * sizeof *staging);
    staging[guard_word] = 0;
  } else {
    for (std::size_t index = 0; index < count; ++index) {
      spell(parts_of(first + index), staging + index * words_);
    }
  }
  return staging;
}

void ExactSum::decode(std::size_t first, std::uint32_t count, std::uint32_t* results) {
  if (trip_ == Trip::survey) {
    fit_window(results);
  } else if (!is_split()) {
    for (std::size_t index = 0; trip_ == Trip::usual && index < count; ++index) {
      missed_ |= results[index * words_ + misfits] != 0;
    }
    const bool wanted = vectors_.output != nullptr && (trip_ == Trip::exact || !missed_);
    for (std::size_t index = 0; wanted && index < count; ++index) {
      store(first + index, results + index * words_);
    }
  } else if (first % 2 == 0) {
    hal::copy(halves_.data(), results, sizeof(Batch));
  } else {
    std::uint64_t carry = halves_[guard_word];
    for (std::uint32_t word = guard_word; word < words_; ++word, carry >>= word_bits) {
      carry += results[word - guard_word];
      halves_[word] = hal::low_word(carry);
    }
    store(first / 2, halves_.data());
  }
}

}  // namespace toroid::tree
