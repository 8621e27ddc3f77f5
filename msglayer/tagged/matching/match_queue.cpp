#include "tagged/matching/match_queue.hpp"

namespace toroid::msg {
namespace {

/// The labels of all the receives that admit a message.
std::array<Label, LabelIndex::most_keys> admitting(const Label& sent) {
  return {{sent,
           {sent.context, Label::any, sent.tag},
           {sent.context, sent.source, Label::any},
           {sent.context, Label::any, Label::any}}};
}

}  // namespace

Matchable* MatchQueue::find(const Label& label) {
  const LabelIndex::Card* const card = find_filed(label);
  return card != nullptr ? card->item : find_recent(label);
}

Matchable* MatchQueue::take(const Label& label) {
  if (LabelIndex::Card* const card = find_filed(label)) {
    return index_.remove(*card);
  }
  const Matchable* const found = find_recent(label);
  return found != nullptr ? recent_.take([&](const Matchable& each) { return &each == found; })
                          : nullptr;
}

LabelIndex::Card* MatchQueue::find_filed(const Label& label) const {
  if (index_.empty()) {
    return nullptr;
  }
  return kind_ == Of::receives ? index_.oldest(admitting(label)) : index_.oldest({&label, 1});
}

Matchable* MatchQueue::find_recent(const Label& label) {
  constexpr unsigned longest_search = 16;
  unsigned passed = 0;
  Matchable* const found = recent_.find([&](const Matchable& each) {
    ++passed;
    return kind_ == Of::receives ? each.label.admits(label) : label.admits(each.label);
  });
  while (passed > longest_search && !recent_.empty() && &recent_.front() != found) {
    Matchable& item = recent_.pop_front();
    if (kind_ == Of::receives) {
      index_.add(item, {&item.label, 1});
    } else {
      index_.add(item, admitting(item.label));
    }
  }
  return found;
}

}  // namespace toroid::msg
