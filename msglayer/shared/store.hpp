// One rank's part of an array. Every element has a home, where it is always up to date between
// phases. Other ranks keep copies, and each home knows which of those are still valid.
#pragma once

#include "memory/runs.hpp"
#include "shared/box_set.hpp"
#include "toroid/shared.hpp"

namespace toroid::shared {

/// The elements of one block of which one other rank has valid copies.
struct Holding {
  /// Makes `boxes` say what is held.
  BoxSet& settled(std::uint64_t now);

  BoxSet boxes;
  const BoxSet* same_as = nullptr;  ///< If set, it stands in for `boxes`.
  std::uint64_t era = 0;            ///< If it is not the store's, nothing is held.
};

/// The valid copies that this rank and one other hold of each other's blocks.
struct Copies : msg::Pooled {
  Copies* next = nullptr;
  std::uint32_t rank = 0;
  Holding here, there;
};

struct Pieces {
  [[nodiscard]] std::size_t bytes() const { return runs.bytes * runs.count * sheets; }

  /// Each returns the end of the packed bytes.
  std::byte* gather(std::byte* to) const;
  const std::byte* scatter(const std::byte* from) const;

  msg::Runs runs;
  std::size_t sheets;
  std::ptrdiff_t sheet_stride;
};

class Store : public msg::Pooled {
 public:
  Store(const char* name, std::size_t element_bytes, std::span<const int> sizes, const int* parts,
        Layout& layout);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  [[nodiscard]] const char* name() const { return name_.data(); }
  [[nodiscard]] std::size_t axes() const { return axes_; }
  [[nodiscard]] std::size_t element_bytes() const { return element_bytes_; }
  [[nodiscard]] int parts_along(std::size_t axis) const { return parts_[axis]; }
  [[nodiscard]] const Box& whole() const { return whole_; }
  [[nodiscard]] const Box& block() const { return block_; }
  [[nodiscard]] Box block_of(std::uint32_t rank) const;

  /// Where the block that holds `index` ends along an axis.
  [[nodiscard]] int block_end(std::size_t axis, int index) const {
    return start_of(axis, part_at(axis, index) + 1);
  }

  /// Calls `visit` with each rank whose block may meet the box.
  void each_home(const Box& box, auto visit) const {
    if (box.empty()) {
      return;
    }
    for (int x = part_at(0, box[0].first); x <= part_at(0, box[0].end - 1); ++x) {
      for (int y = part_at(1, box[1].first); y <= part_at(1, box[1].end - 1); ++y) {
        for (int z = part_at(2, box[2].first); z <= part_at(2, box[2].end - 1); ++z) {
          visit(static_cast<std::uint32_t>((x * parts_[1] + y) * parts_[2] + z));
        }
      }
    }
  }

  /// Returns whether the elements have moved.
  bool make_room_for(const Box& box);

  /// Where the box lies in memory, in packed order: `sheets` sets of runs, `sheet_stride` apart.
  [[nodiscard]] Pieces pieces_of(const Box& box) const;

  /// The record appears at first contact.
  [[nodiscard]] Copies& copies_with(std::uint32_t rank);
  void invalidate(const BoxSet& written);

  /// A phase may copy these elements.
  void note_shared(const Box& box) { shared_ = hull_of(shared_, box); }

  /// A new one begins when every copy is invalidated at once, which is usual and then costs
  /// nothing.
  [[nodiscard]] std::uint64_t era() const { return era_; }

 private:
  void choose_parts(const int* given);
  [[nodiscard]] int start_of(std::size_t axis, int part) const;
  [[nodiscard]] int part_at(std::size_t axis, int index) const;

  msg::Array<char> name_;
  std::size_t element_bytes_;
  std::size_t axes_;
  std::array<int, most_axes> parts_{1, 1, 1};
  Box whole_, block_;
  Box room_ = Box::nothing();

  Box shared_ = Box::nothing();
  std::uint64_t era_ = 1;
  bool is_blank_ = true;
  Layout& layout_;
  msg::List<Copies> copies_;
};

[[nodiscard]] msg::Array<char> copy_of_name(const char* name);

}  // namespace toroid::shared
