// A first-in, first-out list threaded through its items' `next` members, so it needs no memory.
#pragma once

#include <utility>

namespace toroid::msg {

template <typename Item>
class Chain {
 public:
  Chain() = default;
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;
  ~Chain() = default;

  [[nodiscard]] bool empty() const { return first_ == nullptr; }
  [[nodiscard]] Item& front() const { return *first_; }
  /// Null if it is empty.
  [[nodiscard]] Item* first() const { return first_; }

  void push_back(Item& item) {
    item.next = nullptr;
    *end_ = &item;
    end_ = &item.next;
  }

  void push_front(Item& item) {
    item.next = first_;
    if (empty()) {
      end_ = &item.next;
    }
    first_ = &item;
  }

  Item& pop_front() { return unlink(first_); }

  /// Moves the items of `other` to the back of this, from its first up to `last`.
  void splice_back(Chain& other, Item& last) {
    *end_ = other.first_;
    end_ = &last.next;
    other.first_ = std::exchange(last.next, nullptr);
    if (other.empty()) {
      other.end_ = &other.first_;
    }
  }

  /// Empties the list, and returns its first item, from which the rest still hang.
  Item* take_all() {
    end_ = &first_;
    return std::exchange(first_, nullptr);
  }

  template <typename Test>
  [[nodiscard]] Item* find(Test test) const {
    Item* item = first_;
    while (item != nullptr && !test(*item)) {
      item = item->next;
    }
    return item;
  }

  /// Removes and returns the first item that passes `test`, or returns null.
  template <typename Test>
  Item* take(Test test) {
    for (Item** link = &first_; *link != nullptr; link = &(*link)->next) {
      if (test(**link)) {
        return &unlink(*link);
      }
    }
    return nullptr;
  }

 private:
  Item& unlink(Item*& link) {
    Item& item = *link;
    link = item.next;
    if (link == nullptr) {
      end_ = &link;
    }
    return item;
  }

  Item* first_ = nullptr;
  Item** end_ = &first_;
};

}  // namespace toroid::msg
