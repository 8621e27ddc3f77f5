#include "tagged/matching/label_index.hpp"

#include <algorithm>
#include <utility>

namespace toroid::msg {

LabelIndex::Line** LabelIndex::place_of(const Label& key) const {
  constexpr std::uint32_t golden = 0x9e3779b1;
  std::uint32_t hash = hal::low_word(key.context) * golden;
  hash = (hash + static_cast<std::uint32_t>(key.source)) * golden;
  hash = (hash + static_cast<std::uint32_t>(key.tag)) * golden;
  Line** place = &buckets_[hal::high_word(std::uint64_t{hash} * buckets_.size())];
  while (*place != nullptr && (*place)->key != key) {
    place = &(*place)->next;
  }
  return place;
}

LabelIndex::Line& LabelIndex::line_for(const Label& key) {
  if (lines_ == buckets_.size()) {
    grow();
  }
  Line*& line = *place_of(key);
  if (line == nullptr) {
    line = &pool_.make<Line>();
    *line = {{line, line, nullptr}, nullptr, key};
    ++lines_;
  }
  return *line;
}

void LabelIndex::grow() {
  const std::size_t count = std::max<std::size_t>(4 * buckets_.size(), 64);
  const std::span<Line*> old =
      std::exchange(buckets_, {static_cast<Line**>(pool_.take(count * sizeof(void*))), count});
  std::ranges::fill(buckets_, nullptr);
  for (Line* line : old) {
    while (line != nullptr) {
      *place_of(line->key) = line;
      line = std::exchange(line->next, nullptr);
    }
  }
  if (!old.empty()) {
    pool_.give(old.data(), old.size_bytes());
  }
}

void LabelIndex::add(Matchable& item, std::span<const Label> keys) {
  Card& card = pool_.make<Card>();
  card.item = &item;
  card.age = added_++;
  card.keys = 0;
  for (const Label& key : keys) {
    Line& line = line_for(key);
    Link& link = card.links[card.keys++];
    link = {line.before, &line, &card};
    line.before = line.before->after = &link;
  }
}

LabelIndex::Card* LabelIndex::oldest(std::span<const Label> keys) const {
  Card* card = nullptr;
  for (const Label& key : keys) {
    const Line* const line = *place_of(key);
    if (line != nullptr && (card == nullptr || line->after->card->age < card->age)) {
      card = line->after->card;
    }
  }
  return card;
}

Matchable* LabelIndex::remove(Card& card) {
  for (const Link& link : std::span{card.links}.first(card.keys)) {
    link.before->after = link.after;
    link.after->before = link.before;
    if (link.before == link.after) {
      auto& line = static_cast<Line&>(*link.before);
      *place_of(line.key) = line.next;
      pool_.discard(line);
      --lines_;
    }
  }
  Matchable* const item = card.item;
  pool_.discard(card);
  return item;
}

const Matchable* LabelIndex::any() const {
  const auto line =
      std::ranges::find_if(buckets_, [](const Line* each) { return each != nullptr; });
  return line != buckets_.end() ? (*line)->after->card->item : nullptr;
}

}  // namespace toroid::msg
