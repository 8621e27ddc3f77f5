// The nodes that must be clocked at the next edge. Listing them takes time by their number, and
// next to none by that of the rest.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "model/cabling/wires.hpp"

namespace toroid::sim {

class AwakeSet {
 public:
  explicit AwakeSet(std::uint32_t nodes)
      : bits_(nodes / 64 + 1), words_in_use_(nodes / 64 / 64 + 1) {}

  void add(std::uint32_t node) {
    std::uint64_t& word = bits_[node / 64];
    if (word == 0) {
      words_in_use_[node / 64 / 64] |= std::uint64_t{1} << node / 64 % 64;
      empty_ = false;
    }
    word |= std::uint64_t{1} << node % 64;
  }

  [[nodiscard]] bool empty() const { return empty_; }

  /// Empties the set into `nodes`, in order.
  void move_to(std::vector<std::uint32_t>& nodes) {
    nodes.clear();
    empty_ = true;
    for (std::uint32_t group = 0; group < words_in_use_.size(); ++group) {
      for_each_bit(std::exchange(words_in_use_[group], 0), [&](std::uint32_t in_group) {
        const std::uint32_t word = group * 64 + in_group;
        for_each_bit(std::exchange(bits_[word], 0),
                     [&](std::uint32_t in_word) { nodes.push_back(word * 64 + in_word); });
      });
    }
  }

 private:
  std::vector<std::uint64_t> bits_;
  std::vector<std::uint64_t> words_in_use_;
  bool empty_ = true;
};

}  // namespace toroid::sim
