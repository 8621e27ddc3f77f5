// A hash table from labels to items, in which an item may stand under several labels.
#pragma once

#include <array>
#include <span>

#include "memory/block_pool.hpp"
#include "tagged/matching/label.hpp"

namespace toroid::msg {

struct Matchable {
  Matchable* next;
  Label label;
};

class LabelIndex {
  struct Line;

 public:
  static constexpr unsigned most_keys = 4;

  struct Card;

  /// A card's place in the ring of those under one label.
  struct Link {
    Link* before;
    Link* after;
    Card* card;  ///< Null at the ring's head.
  };

  struct Card {
    Matchable* item;
    std::uint64_t age;
    std::size_t keys;
    std::array<Link, most_keys> links;
  };

  explicit LabelIndex(BlockPool& pool) : pool_{pool} {}

  [[nodiscard]] bool empty() const { return lines_ == 0; }
  [[nodiscard]] std::size_t lines() const { return lines_; }
  void add(Matchable& item, std::span<const Label> keys);

  /// Of the cards under any of these labels, the one that was added first; or null.
  [[nodiscard]] Card* oldest(std::span<const Label> keys) const;
  Matchable* remove(Card& card);

  template <typename Test>
  Matchable* take_exactly(const Label& key, Test test) {
    const Line* const line = empty() ? nullptr : *place_of(key);
    for (Link* link = line != nullptr ? line->after : nullptr; link != line; link = link->after) {
      if (test(*link->card->item)) {
        return remove(*link->card);
      }
    }
    return nullptr;
  }

  [[nodiscard]] const Matchable* any() const;

 private:
  struct Line : Link {
    Line* next;
    Label key;
  };

  /// The pointer to the key's line, or the null one at the end of its bucket.
  [[nodiscard]] Line** place_of(const Label& key) const;
  Line& line_for(const Label& key);
  void grow();

  std::size_t lines_ = 0;
  std::span<Line*> buckets_;
  std::uint64_t added_ = 0;
  BlockPool& pool_;
};

}  // namespace toroid::msg
