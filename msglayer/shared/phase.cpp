// Running a phase: fetch what is stale, compute meanwhile, then send writes to their homes.
#include "shared/plan.hpp"

namespace toroid::shared {

bool Plan::start(Traffic& traffic) {
  std::size_t longest = 0;
  for (Consignment& consignment : traffic.incoming) {
    longest = std::max(longest, consignment.receive(runtime_, tag_));
  }
  awaits_offers_ = longest > runtime_.stack.engine.job().tuning.eager_limit;
  ++runtime_.rounds;
  for (Consignment& consignment : traffic.outgoing) {
    consignment.send(runtime_, tag_);
  }
  return longest != 0;
}

void Plan::finish(msg::List<Consignment>& consignments) {
  for (Consignment& consignment : consignments) {
    consignment.finish(runtime_, name_.data());
  }
}

void Plan::compute(const Box& part, Body body, void* context) {
  if (!part.empty()) {
    // A long message moves only once its receiver has seen the offer.
    if (awaits_offers_) {
      runtime_.stack.engine.advance();
    }
    hal::restore_interrupts(was_masked_);
    body(context, part);
    hal::mask_interrupts();
  }
}

void Plan::compute_inside_first(Body body, void* context) {
  const int pieces = awaits_offers_ ? 4 : 1;
  const int length = (inside_[0].size() + pieces - 1) / pieces;
  for (Box piece = inside_; !piece.empty(); piece[0] = {piece[0].end, inside_[0].end}) {
    piece[0].end = std::min(piece[0].end, piece[0].first + length);
    compute(piece, body, context);
  }
  finish(fetches_.incoming);
  for (const Box& slab : outside_) {
    compute(slab, body, context);
  }
}

/// Slices whose data are here already go to the body as one.
void Plan::compute_by_slices(Body body, void* context) {
  auto awaited = fetches_.incoming.begin();
  std::size_t index = 0;
  Box ready = points_;
  Range& range = ready[sliced_axis_];
  range.end = range.first;
  for (const Slice& slice : slices_) {
    for (; awaited != fetches_.incoming.end() && (*awaited).first_slice == index; ++awaited) {
      if (!(*awaited).has_arrived(runtime_)) {
        compute(ready, body, context);
        range.first = range.end;
      }
      (*awaited).finish(runtime_, name_.data());
    }
    range.end = slice.end;
    ++index;
  }
  compute(ready, body, context);
}

void Plan::run(Body body, void* context) {
  was_masked_ = hal::mask_interrupts();
  // Thin parts cost the body more for each point, so it gets all at once if nothing is on its way.
  const auto is_late = [&](const Consignment& each) { return !each.has_arrived(runtime_); };
  if (!start(fetches_) || cut_ == Cut::none || fetches_.incoming.find(is_late) == nullptr) {
    finish(fetches_.incoming);
    compute(points_, body, context);
  } else if (cut_ == Cut::inside_first) {
    compute_inside_first(body, context);
  } else {
    compute_by_slices(body, context);
  }
  finish(fetches_.outgoing);
  for (const Written& array : written_) {
    array.store->invalidate(array.boxes);
  }
  start(write_backs_);
  finish(write_backs_.incoming);
  finish(write_backs_.outgoing);
  hal::restore_interrupts(was_masked_);
}

Phase::Phase(const char* name, const Box& points, std::initializer_list<Access> accesses) {
  const hal::InterruptMask mask;
  msg::Stack::start();
  plan_ = new Plan{name, points, accesses};
}

Phase::~Phase() {
  const hal::InterruptMask mask;
  delete plan_;
}

void Phase::run(void (*body)(void* context, const Box& part), void* context) {
  plan_->run(body, context);
}

}  // namespace toroid::shared
