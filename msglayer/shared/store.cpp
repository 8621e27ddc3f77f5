#include "shared/store.hpp"

#include "stack.hpp"

namespace toroid::shared {

msg::Array<char> copy_of_name(const char* name) {
  std::size_t length = 0;
  while (name[length++] != '\0') {
  }
  return msg::Array<char>{std::span{name, length}};
}

Store::Store(const char* name, std::size_t element_bytes, std::span<const int> sizes,
             const int* parts, Layout& layout)
    : name_{copy_of_name(name)},
      element_bytes_{element_bytes},
      axes_{sizes.size()},
      layout_{layout} {
  for (std::size_t axis = 0; axis < axes_; ++axis) {
    if (sizes[axis] < 1 || parts[axis] < 0) {
      hal::abort_job(1, "shared array \"%s\": axis %zu has a size of %d in %d parts", name, axis,
                     sizes[axis], parts[axis]);
    }
    whole_[axis].end = sizes[axis];
  }
  choose_parts(parts);
  block_ = block_of(hal::personality().rank);
  make_room_for(block_);
}

Store::~Store() {
  if (!room_.empty()) {
    hal::release(layout_.memory, room_.size() * element_bytes_);
  }
}

void Store::choose_parts(const int* given) {
  std::uint32_t rest = hal::personality().ranks;
  for (std::size_t axis = 0; axis < axes_; ++axis) {
    parts_[axis] = std::max(given[axis], 1);
    rest /= static_cast<std::uint32_t>(parts_[axis]);
  }
  if (rest == 0) {
    hal::abort_job(1, "shared array \"%s\" is cut into more blocks than the %u ranks", name(),
                   hal::personality().ranks);
  }
  // Each prime factor, the largest first, cuts whichever free axis has the longest blocks.
  while (rest > 1) {
    std::uint32_t prime = rest;
    for (std::uint32_t factor = 2; factor * factor <= prime;) {
      prime % factor == 0 ? prime /= factor : ++factor;
    }
    const auto length = [&](std::size_t axis) {
      return axis < axes_ && given[axis] == 0 ? whole_[axis].end / parts_[axis] : -1;
    };
    std::size_t axis = 0;
    for (std::size_t other = 1; other < most_axes; ++other) {
      axis = length(other) > length(axis) ? other : axis;
    }
    parts_[axis] *= length(axis) >= 0 ? static_cast<int>(prime) : 1;
    rest /= prime;
  }
}

int Store::start_of(std::size_t axis, int part) const {
  const int size = whole_[axis].end;
  return part * (size / parts_[axis]) + std::min(part, size % parts_[axis]);
}

int Store::part_at(std::size_t axis, int index) const {
  const int length = whole_[axis].end / parts_[axis];
  const int longer = whole_[axis].end % parts_[axis];
  return index < longer * (length + 1) ? index / (length + 1) : (index - longer) / length;
}

Box Store::block_of(std::uint32_t rank) const {
  Box block;
  auto rest = static_cast<int>(rank);
  for (std::size_t axis = most_axes; axis-- != 0; rest /= parts_[axis]) {
    block[axis] = {start_of(axis, rest % parts_[axis]), start_of(axis, rest % parts_[axis] + 1)};
  }
  return rest == 0 ? block : Box::nothing();
}

Pieces Store::pieces_of(const Box& box) const {
  const auto bytes = [&](std::ptrdiff_t elements) {
    return elements * static_cast<std::ptrdiff_t>(element_bytes_);
  };
  const auto count = [&](std::size_t axis) { return static_cast<std::size_t>(box[axis].size()); };
  std::byte* const start =
      layout_.memory + bytes(box[0].first * layout_.strides[0] + box[1].first * layout_.strides[1] +
                             box[2].first - layout_.first);
  if (count(1) != 1 && box[2].size() != room_[2].size()) {
    return {{start, count(2) * element_bytes_, count(1), bytes(layout_.strides[1])},
            count(0),
            bytes(layout_.strides[0])};
  }
  const bool is_run = count(1) * count(2) == static_cast<std::size_t>(layout_.strides[0]);
  return {{start, (is_run ? count(0) : 1) * count(1) * count(2) * element_bytes_,
           is_run ? 1 : count(0), bytes(layout_.strides[0])},
          1,
          0};
}

std::byte* Pieces::gather(std::byte* to) const {
  msg::Runs sheet = runs;
  for (std::size_t index = 0; index < sheets; ++index, sheet.start += sheet_stride) {
    to = sheet.gather(to);
  }
  return to;
}

const std::byte* Pieces::scatter(const std::byte* from) const {
  msg::Runs sheet = runs;
  for (std::size_t index = 0; index < sheets; ++index, sheet.start += sheet_stride) {
    from = sheet.scatter(from);
  }
  return from;
}

bool Store::make_room_for(const Box& box) {
  const Box wider = hull_of(room_, box);
  if (wider.size() == room_.size()) {
    return false;
  }
  if (static_cast<double>(wider[0].size()) * wider[1].size() * wider[2].size() *
          static_cast<double>(element_bytes_) >
      static_cast<double>(PTRDIFF_MAX)) {
    hal::abort_job(1, "shared array \"%s\": this rank's part is too large for its memory", name());
  }
  // The old room is in packed order already.
  std::byte* const old_memory = layout_.memory;
  const Box old_room = std::exchange(room_, wider);
  layout_.memory = static_cast<std::byte*>(hal::allocate(room_.size() * element_bytes_));
  layout_.strides = {std::ptrdiff_t{room_[1].size()} * room_[2].size(), room_[2].size(), 1};
  layout_.first =
      room_[0].first * layout_.strides[0] + room_[1].first * layout_.strides[1] + room_[2].first;
  if (!old_room.empty()) {
    if (!is_blank_) {
      pieces_of(old_room).scatter(old_memory);
    }
    hal::release(old_memory, old_room.size() * element_bytes_);
  }
  return true;
}

Copies& Store::copies_with(std::uint32_t rank) {
  Copies* copies = copies_.find([&](const Copies& each) { return each.rank == rank; });
  if (copies == nullptr) {
    copies = &copies_.add(new Copies);
    copies->rank = rank;
  }
  return *copies;
}

BoxSet& Holding::settled(std::uint64_t now) {
  if (std::exchange(era, now) != now) {
    boxes.assign({});
  } else if (same_as != nullptr) {
    boxes.assign(*same_as);
  }
  same_as = nullptr;
  return boxes;
}

void Store::invalidate(const BoxSet& written) {
  is_blank_ = false;
  if (std::ranges::any_of(
          written, [&](const Box& box) { return (box & shared_).size() == shared_.size(); })) {
    ++era_;
    return;
  }
  for (Copies& copies : copies_) {
    copies.here.settled(era_).remove(written);
    copies.there.settled(era_).remove(written);
  }
}

AnyArray::AnyArray(const char* name, std::size_t element_bytes, const int* sizes, const int* parts,
                   std::size_t axes) {
  const hal::InterruptMask mask;
  msg::Stack::start();
  store_ = new Store{name, element_bytes, {sizes, axes}, parts, layout_};
}

AnyArray::~AnyArray() {
  const hal::InterruptMask mask;
  delete store_;
}

int AnyArray::parts_along(std::size_t axis) const { return store_->parts_along(axis); }

Box AnyArray::whole() const { return store_->whole(); }

Box AnyArray::block() const { return store_->block(); }

}  // namespace toroid::shared
