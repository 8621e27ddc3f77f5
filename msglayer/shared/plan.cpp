#include "shared/plan.hpp"

namespace toroid::shared {
namespace {

/// Between the rank's byte order and the wire's, either way.
Box reordered(Box box) {
  for (Range& range : box.ranges) {
    range = {static_cast<int>(hal::WireWord{static_cast<std::uint32_t>(range.first)}.stored()),
             static_cast<int>(hal::WireWord{static_cast<std::uint32_t>(range.end)}.stored())};
  }
  return box;
}

/// What a declaration must meet if the use is to touch `elements`.
Box lure_of(const Use& use, const Box& elements) {
  constexpr Range all{INT32_MIN / 2, INT32_MAX / 2};
  Box lure{all, all, all};
  for (std::size_t axis = 0; axis < use.store->axes(); ++axis) {
    Range& range = lure[use.is_fixed ? axis : use.axes[axis]];
    range = {std::max(range.first, elements[axis].first - use.reach),
             std::min(range.end, elements[axis].end + use.reach)};
  }
  return lure;
}

/// Most boxes are ruled out by their first axis. An empty one may pass.
bool may_meet(const Box& a, const Box& b) {
  const auto overlap = [&](std::size_t axis) {
    return a[axis].first < b[axis].end && b[axis].first < a[axis].end;
  };
  return overlap(0) && overlap(1) && overlap(2);
}

/// The points and the fixed boxes are all that differ from rank to rank.
std::size_t boxes_to_tell(std::span<const Use> uses) {
  return 1 + static_cast<std::size_t>(std::ranges::count(uses, true, &Use::is_fixed));
}

bool follows(const Use& use, std::size_t axis) {
  return !use.is_fixed &&
         std::count(use.axes.begin(), use.axes.begin() + use.store->axes(), axis) != 0;
}

}  // namespace

std::array<Box, most_axes> Use::touched_for(const Box& declared) const {
  std::array boxes{Box::nothing(), Box::nothing(), Box::nothing()};
  if (declared.empty()) {
    return boxes;
  }
  Box middle = middle_for(declared);
  const bool is_star = reach != 0 && !has_corners;
  for (std::size_t axis = 0; axis < (reach != 0 ? store->axes() : 1); ++axis) {
    Box grown = middle;
    grown[axis] = {middle[axis].first - reach, middle[axis].end + reach};
    boxes[is_star ? axis : 0] = grown & store->whole();
    middle = is_star ? middle : grown;
  }
  return boxes;
}

Plan::Plan(const char* name, const Box& points, std::span<const Access> accesses)
    : name_{copy_of_name(name)},
      points_{points},
      uses_{accesses.size()},
      own_boxes_{accesses.size()} {
  for (std::size_t index = 0; index < uses_.size(); ++index) {
    Use& use = uses_[index] = {accesses[index], accesses[index].array->store_};
    check(use);
    own_boxes_[index] = use.touched_by(points)[0];
    if (use.is_written && written(use.store) == nullptr) {
      written_.add(new Written).store = use.store;
    }
  }
  for (const Use& use : uses_) {
    plan_own(use);
  }
  learn_of_others();
  for (Consignment& consignment : fetches_.outgoing) {
    consignment.share_packing(fetches_.outgoing);
  }
  choose_cut();
  if (cut_ == Cut::by_slices) {
    cut_slices();
  }
}

void Plan::check(const Use& use) const {
  const auto refuse = [&](const char* complaint) {
    hal::abort_job(1, R"(phase "%s", array "%s": %s)", name_.data(), use.store->name(), complaint);
  };
  if (std::ranges::max(use.axes) >= most_axes) {
    refuse("along() takes axes from 0 to 2");
  }
  if (use.reach < 0 || use.reach > INT16_MAX || (use.reach != 0 && use.is_written)) {
    refuse("around() and within() are for reads, and take 0 to 32767 steps");
  }
  const Box own = use.middle_for(use.is_fixed ? use.fixed : points_);
  if (!points_.empty() && (own & use.store->whole()).size() != own.size()) {
    refuse("the declared range is not inside the array");
  }
}

Plan::Written* Plan::written(const Store* store) const {
  return written_.find([&](const Written& each) { return each.store == store; });
}

/// The box is in the block of `rank` if it `is_own` access, and otherwise in this rank's.
void Plan::consign(std::uint32_t rank, const Use& use, const Box& box, bool is_own) {
  const auto add = [&](Traffic& traffic, Consignment::Purpose purpose, bool incoming) {
    msg::List<Consignment>& list = incoming ? traffic.incoming : traffic.outgoing;
    Consignment* const known =
        list.find([&](const Consignment& each) { return each.rank() == rank; });
    (known != nullptr ? *known : list.add(new Consignment{rank, purpose, incoming}))
        .add(*use.store, box,
             purpose == Consignment::Purpose::write_back || written(use.store) == nullptr);
  };
  if (box.empty() || rank == runtime_.everyone.self) {
    return;
  }
  if (use.is_read) {
    add(fetches_, Consignment::Purpose::fetch, is_own);
  }
  if (use.is_written) {
    add(write_backs_, Consignment::Purpose::write_back, !is_own);
  }
}

void Plan::plan_own(const Use& use) {
  Box all = Box::nothing();
  for (const Box& box : use.touched_by(points_)) {
    all = hull_of(all, box);
    use.store->each_home(box, [&](std::uint32_t rank) {
      consign(rank, use, box & use.store->block_of(rank), true);
    });
  }
  runtime_.moves += use.store->make_room_for(all) ? 1 : 0;
}

void Plan::plan_for(std::uint32_t rank, const Use& use, const Box& box) {
  consign(rank, use, box & use.store->block(), false);
  if (!use.is_written) {
    return;
  }
  for (const Use& own : uses_) {
    const Box both = own.is_written && own.store == use.store
                         ? own_boxes_[&own - uses_.data()] & box
                         : Box::nothing();
    if (!both.empty()) {
      hal::abort_job(
          1, R"(phase "%s": ranks %u and %u both write [%d, %d) x [%d, %d) x [%d, %d) of "%s")",
          name_.data(), std::min(rank, runtime_.everyone.self),
          std::max(rank, runtime_.everyone.self), both[0].first, both[0].end, both[1].first,
          both[1].end, both[2].first, both[2].end, use.store->name());
    }
  }
}

/// For each rank, its points and then the boxes of its fixed uses.
msg::Array<Box> Plan::gather_declarations() {
  const std::size_t each = boxes_to_tell(uses_);
  msg::Array<Box> told{runtime_.everyone.size * each};
  Box* own = &told[runtime_.everyone.self * each];
  *own++ = reordered(points_);
  for (const Use& use : uses_) {
    if (use.is_fixed) {
      *own++ = reordered(points_.empty() ? Box::nothing() : use.fixed);
    }
  }
  // The blocks are short, and a choice would take as long as the gathering.
  msg::Collective collective{runtime_.team, {}, msg::Algorithm::doubling};
  collective.allgather(
      {reinterpret_cast<std::byte*>(told.data()), sizeof(Box), each, nullptr, nullptr});
  runtime_.stack.engine.wait_until([&] { return collective.finished(); },
                                   [&] { return collective.waiting(name_.data()); });
  if (collective.overrun() != nullptr) {
    hal::abort_job(1, "phase \"%s\": the ranks have declared different accesses", name_.data());
  }
  if constexpr (std::endian::native != std::endian::big) {
    std::ranges::transform(told, told.begin(), reordered);
  }
  return told;
}

void Plan::learn_of_others() {
  const msg::Array<Box> told = gather_declarations();
  const std::size_t each = boxes_to_tell(uses_);
  std::size_t fixed_uses = 0;
  for (const Use& use : uses_) {
    const Box* const declared = &told[use.is_fixed ? ++fixed_uses : 0];
    // Few ranks come near this one's block or its writes, and the rest cost one test each.
    Box near = use.store->block();
    for (const Use& own : uses_) {
      near = use.is_written && own.is_written && own.store == use.store
                 ? hull_of(near, own_boxes_[&own - uses_.data()])
                 : near;
    }
    const Box lure = lure_of(use, near);
    for (std::uint32_t rank = 0; rank < runtime_.everyone.size; ++rank) {
      if (may_meet(declared[rank * each], lure) && rank != runtime_.everyone.self) {
        for (const Box& box : use.touched_for(declared[rank * each])) {
          if (!box.empty()) {
            plan_for(rank, use, box);
          }
        }
      }
    }
    if (use.is_written) {
      note_writes(use, declared, each);
    }
  }
}

void Plan::note_writes(const Use& use, const Box* declared, std::size_t step) {
  // No two ranks' writes overlap, so if their sizes add up to that of their hull, they fill it.
  constexpr Range none{INT32_MAX / 2, INT32_MIN / 2};
  Box hull{none, none, none};
  std::size_t elements = 0;
  const auto each_box = [&](auto visit) {
    for (std::uint32_t rank = 0; rank < runtime_.everyone.size; ++rank) {
      if (!declared[rank * step].empty()) {
        visit(use.middle_for(declared[rank * step]));
      }
    }
  };
  each_box([&](const Box& box) {
    hull = bounds_of(hull, box);
    elements += box.size();
  });
  BoxSet& all = written(use.store)->boxes;
  if (elements == hull.size()) {
    all.add(hull);
  } else {
    each_box([&](const Box& box) { all.add(box); });
  }
}

void Plan::choose_cut() {
  inside_ = points_;
  for (const Use& use : uses_) {
    // A point may read what another writes, so their order must be the program's.
    const bool reads_own_writes =
        use.is_read && std::ranges::any_of(uses_, [&](const Use& other) {
          return other.store == use.store && other.is_written && &other != &use;
        });
    if (reads_own_writes || (use.is_fixed && use.is_written)) {
      cut_ = Cut::none;
      return;
    }
    for (std::size_t axis = 0; axis < most_axes; ++axis) {
      // Points along this axis write one element. Slices keep them in order, unless there are two
      // such axes.
      if (use.is_written && !follows(use, axis) && points_[axis].size() > 1) {
        if (cut_ == Cut::by_slices && sliced_axis_ != axis) {
          cut_ = Cut::none;
          return;
        }
        cut_ = Cut::by_slices;
        sliced_axis_ = axis;
      }
    }
    const Box& block = use.store->block();
    if (use.is_read && use.is_fixed &&
        (own_boxes_[&use - uses_.data()] & block).size() !=
            own_boxes_[&use - uses_.data()].size()) {
      inside_ = Box::nothing();
    }
    for (std::size_t axis = 0; axis < use.store->axes() && use.is_read && !use.is_fixed; ++axis) {
      Range& range = inside_[use.axes[axis]];
      range.first =
          std::max(range.first, block[axis].first + (block[axis].first != 0 ? use.reach : 0));
      range.end = std::min(
          range.end,
          block[axis].end - (block[axis].end != use.store->whole()[axis].end ? use.reach : 0));
    }
  }
  outside_.add(points_);
  outside_.remove(inside_);
}

/// A slice ends wherever a block that it reads does.
void Plan::cut_slices() {
  std::size_t slices = 0;
  for (Box points = points_; !points.empty();
       points[sliced_axis_] = {points[sliced_axis_].end, points_[sliced_axis_].end}, ++slices) {
    Range& range = points[sliced_axis_];
    for (const Use& use : uses_) {
      for (std::size_t axis = 0; axis < use.store->axes() && !use.is_fixed; ++axis) {
        if (use.axes[axis] == sliced_axis_) {
          range.end = std::min(range.end, use.store->block_end(axis, range.first));
        }
      }
    }

    slices_.add(new Slice{{}, nullptr, range.end});
    for (const Use& use : uses_) {
      for (const Box& box : use.touched_by(points)) {
        use.store->each_home(box, [&](std::uint32_t rank) {
          if (Consignment* const needed = fetches_.incoming.find(
                  [&](const Consignment& each) { return each.rank() == rank; })) {
            needed->first_slice = std::min(needed->first_slice, slices);
          }
        });
      }
    }
  }
  // Then each slice need only wait for the next few.
  msg::Chain<Consignment> unsorted;
  while (!fetches_.incoming.empty()) {
    unsorted.push_back(fetches_.incoming.pop_front());
  }
  for (std::size_t index = 0; !unsorted.empty(); ++index) {
    while (Consignment* const next =
               unsorted.take([&](const Consignment& each) { return each.first_slice == index; })) {
      fetches_.incoming.push_back(*next);
    }
  }
}

}  // namespace toroid::shared
