// A set of elements, as boxes that do not overlap. The same operations give the same boxes in the
// same order on every rank, so two ranks agree on a message's layout without describing it.
#pragma once

#include <cstdint>

#include "memory/storage.hpp"
#include "toroid/box.hpp"

namespace toroid::shared {

class BoxSet {
 public:
  [[nodiscard]] const Box* begin() const { return boxes_.data(); }
  [[nodiscard]] const Box* end() const { return boxes_.data() + count_; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] std::size_t boxes() const { return count_; }
  [[nodiscard]] std::size_t elements() const;

  void assign(const BoxSet& other);
  void add(const Box& box);
  void add(const BoxSet& other);
  void remove(const Box& box);
  void remove(const BoxSet& other);

 private:
  void append(const Box& box);

  msg::Array<Box> boxes_;
  std::size_t count_ = 0;
};

/// The least box that holds the bounds of both.
[[nodiscard]] inline Box bounds_of(const Box& a, const Box& b) {
  const auto both = [](Range x, Range y) {
    return Range{x.first < y.first ? x.first : y.first, x.end > y.end ? x.end : y.end};
  };
  return Box{both(a[0], b[0]), both(a[1], b[1]), both(a[2], b[2])};
}

/// The same for their elements, so an empty box adds nothing.
[[nodiscard]] Box hull_of(const Box& a, const Box& b);

}  // namespace toroid::shared
