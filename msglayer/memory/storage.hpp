// Objects and arrays that live in the engine's pool.
#pragma once

#include <algorithm>
#include <array>
#include <new>
#include <span>
#include <utility>

#include "memory/chain.hpp"

namespace toroid::msg {

[[nodiscard]] void* take_memory(std::size_t bytes);
void give_memory(void* memory, std::size_t bytes);

/// `new` and `delete` of what derives from this use the pool.
struct Pooled {
  static void* operator new(std::size_t bytes) { return take_memory(bytes); }
  static void operator delete(void* memory, std::size_t bytes) { give_memory(memory, bytes); }
};

/// Items with no constructor start unset.
template <typename Item>
class Array {
 public:
  Array() = default;

  explicit Array(std::size_t size)
      : items_{static_cast<Item*>(take_memory(size * item_bytes)), size} {
    for (Item& item : items_) {
      ::new (static_cast<void*>(&item)) Item;
    }
  }

  Array(std::size_t size, const Item& value) : Array{size} { std::ranges::fill(items_, value); }
  explicit Array(std::span<const Item> items) : Array{items.size()} {
    std::ranges::copy(items, begin());
  }
  Array(Array&& other) noexcept : items_{std::exchange(other.items_, {})} {}

  Array& operator=(Array&& other) noexcept {
    std::swap(items_, other.items_);
    return *this;
  }

  ~Array() {
    if (data() != nullptr) {
      std::ranges::for_each(items_, [](Item& item) { item.~Item(); });
      give_memory(data(), size() * item_bytes);
    }
  }

  [[nodiscard]] Item* data() const { return items_.data(); }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] Item* begin() const { return data(); }
  [[nodiscard]] Item* end() const { return data() + size(); }
  [[nodiscard]] std::span<Item> first(std::size_t count) const { return items_.first(count); }

  /// Programs count with ints.
  template <typename Index>
  [[nodiscard]] Item& operator[](Index index) const {
    return items_[static_cast<std::size_t>(index)];
  }

 private:
  static constexpr std::size_t item_bytes = sizeof(std::array<Item, 1>);

  std::span<Item> items_;
};

/// A chain that owns its items.
template <typename Item>
class List : public Chain<Item> {
 public:
  struct Iterator {
    Item* item;

    Item& operator*() const { return *item; }
    void operator++() { item = item->next; }
    bool operator==(const Iterator&) const = default;
  };

  List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;

  ~List() {
    while (!this->empty()) {
      delete &this->pop_front();
    }
  }

  Item& add(Item* item) {
    this->push_back(*item);
    return *item;
  }

  [[nodiscard]] Iterator begin() const { return {this->empty() ? nullptr : &this->front()}; }
  [[nodiscard]] Iterator end() const { return {nullptr}; }
};

}  // namespace toroid::msg
