#include "shared/box_set.hpp"

namespace toroid::shared {

Box hull_of(const Box& a, const Box& b) {
  if (a.empty() || b.empty()) {
    return a.empty() ? b : a;
  }
  return bounds_of(a, b);
}

std::size_t BoxSet::elements() const {
  std::size_t total = 0;
  for (const Box& box : *this) {
    total += box.size();
  }
  return total;
}

void BoxSet::append(const Box& box) {
  if (count_ == boxes_.size()) {
    msg::Array<Box> more{2 * count_ + 2};
    std::ranges::copy(*this, more.begin());
    boxes_ = std::move(more);
  }
  boxes_[count_++] = box;
}

void BoxSet::assign(const BoxSet& other) {
  if (boxes_.size() < other.count_) {
    boxes_ = msg::Array<Box>{other.count_};
  }
  for (count_ = 0; count_ < other.count_; ++count_) {
    boxes_[count_] = other.boxes_[count_];
  }
}

void BoxSet::add(const Box& box) {
  if (box.empty()) {
    return;
  }
  remove(box);
  // Boxes that make a box together become one, so the blocks of all ranks come to a few.
  Box grown = box;
  for (std::size_t index = count_; index-- != 0;) {
    const Box hull = hull_of(boxes_[index], grown);
    if (hull.size() == boxes_[index].size() + grown.size()) {
      grown = hull;
      boxes_[index] = boxes_[--count_];
      index = count_;
    }
  }
  append(grown);
}

void BoxSet::add(const BoxSet& other) {
  std::ranges::for_each(other, [&](const Box& box) { add(box); });
}

void BoxSet::remove(const Box& box) {
  // What is left of a box goes to the end, behind the search.
  for (std::size_t index = count_; index-- != 0;) {
    const Box common = boxes_[index] & box;
    if (common.empty()) {
      continue;
    }
    Box rest = std::exchange(boxes_[index], boxes_[count_ - 1]);
    --count_;
    for (std::size_t axis = 0; axis < most_axes; ++axis) {
      for (const Range side :
           {Range{rest[axis].first, common[axis].first}, Range{common[axis].end, rest[axis].end}}) {
        if (side.size() != 0) {
          Box slab = rest;
          slab[axis] = side;
          append(slab);
        }
      }
      rest[axis] = common[axis];
    }
  }
}

void BoxSet::remove(const BoxSet& other) {
  std::ranges::for_each(other, [&](const Box& box) { remove(box); });
}

}  // namespace toroid::shared
