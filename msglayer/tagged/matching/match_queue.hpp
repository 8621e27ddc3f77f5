// Receives that wait for messages, or messages that wait for receives. The oldest match wins.
//
// Nearly every match is at the front, or near it, of a plain list. Only items that a long search
// passes over are filed in a hash table, each once, so no order of arrival costs more than a
// constant for each message.
#pragma once

#include "memory/chain.hpp"
#include "tagged/matching/label_index.hpp"

namespace toroid::msg {

class MatchQueue {
 public:
  enum class Of : std::uint8_t { receives, messages };

  MatchQueue(BlockPool& pool, Of kind) : index_{pool}, kind_{kind} {}

  [[nodiscard]] bool empty() const { return hal::all_zero(recent_.first(), index_.lines()); }
  void push_back(Matchable& item) { recent_.push_back(item); }

  /// The oldest item, unless it takes a search to find it.
  [[nodiscard]] Matchable* front() const { return index_.empty() ? recent_.first() : nullptr; }
  void pop_front() { recent_.pop_front(); }

  /// For a queue of receives: removes the first that admits a message with this label.
  [[nodiscard]] Matchable* take_receive(const Label& sent) {
    if (front() != nullptr && front()->label.admits(sent)) [[likely]] {
      return &recent_.pop_front();
    }
    return take(sent);
  }

  [[nodiscard]] Matchable* find(const Label& label);
  [[nodiscard]] Matchable* take(const Label& label);

  /// Removes the first item with exactly this label that passes `test`.
  template <typename Test>
  Matchable* take_exactly(const Label& label, Test test) {
    if (Matchable* const filed = index_.take_exactly(label, test)) {
      return filed;
    }
    return recent_.take([&](const Matchable& each) { return each.label == label && test(each); });
  }

  /// Some item, or null.
  [[nodiscard]] const Matchable* any() const {
    return recent_.empty() ? index_.any() : &recent_.front();
  }

 private:
  [[nodiscard]] LabelIndex::Card* find_filed(const Label& label) const;
  [[nodiscard]] Matchable* find_recent(const Label& label);

  Chain<Matchable> recent_;  // all newer than those in the index
  LabelIndex index_;
  Of kind_;
};

}  // namespace toroid::msg
