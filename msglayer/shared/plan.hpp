// What a phase needs from whom, worked out once from every rank's declarations.
#pragma once

#include "shared/consignment.hpp"

namespace toroid::shared {

/// An access, with its array's store.
struct Use : Access {
  /// The elements touched, as up to `most_axes` boxes. A rank declares its points, or its fixed
  /// box.
  [[nodiscard]] std::array<Box, most_axes> touched_for(const Box& declared) const;
  [[nodiscard]] std::array<Box, most_axes> touched_by(const Box& points) const {
    return touched_for(is_fixed && !points.empty() ? fixed : points);
  }

  /// The same without the reach.
  [[nodiscard]] Box middle_for(const Box& declared) const {
    return is_fixed ? declared
                    : Box{declared[axes[0]], store->axes() > 1 ? declared[axes[1]] : Range{},
                          store->axes() > 2 ? declared[axes[2]] : Range{}};
  }

  Store* store;
};

class Plan : public msg::Pooled {
 public:
  using Body = void (*)(void* context, const Box& part);

  Plan(const char* name, const Box& points, std::span<const Access> accesses);

  void run(Body body, void* context);

 private:
  /// What any rank writes of an array.
  struct Written : msg::Pooled {
    Written* next = nullptr;
    Store* store = nullptr;
    BoxSet boxes;
  };

  struct Slice : msg::Pooled {
    Slice* next;
    int end;
  };

  struct Traffic {
    msg::List<Consignment> incoming, outgoing;
  };

  /// How the points are cut so that computing can start before everything has come.
  enum class Cut : std::uint8_t { none, inside_first, by_slices };

  void check(const Use& use) const;
  void plan_own(const Use& use);
  void plan_for(std::uint32_t rank, const Use& use, const Box& box);
  void consign(std::uint32_t rank, const Use& use, const Box& box, bool is_own);
  [[nodiscard]] msg::Array<Box> gather_declarations();
  void learn_of_others();
  void note_writes(const Use& use, const Box* declared, std::size_t step);
  void choose_cut();
  void cut_slices();
  [[nodiscard]] Written* written(const Store* store) const;

  bool start(Traffic& traffic);
  void finish(msg::List<Consignment>& consignments);
  void compute(const Box& part, Body body, void* context);
  void compute_inside_first(Body body, void* context);
  void compute_by_slices(Body body, void* context);

  Runtime& runtime_ = Runtime::get();
  msg::Array<char> name_;
  std::int32_t tag_ = runtime_.phases_made++ & INT32_MAX;
  Box points_;
  msg::Array<Use> uses_;
  msg::Array<Box> own_boxes_;  ///< For each use, the first box that this rank touches.
  msg::List<Written> written_;
  Traffic fetches_, write_backs_;

  Cut cut_ = Cut::inside_first;
  Box inside_;  ///< The points that need nothing from another rank.
  BoxSet outside_;
  std::size_t sliced_axis_ = 0;
  msg::List<Slice> slices_;
  bool awaits_offers_ = false;
  bool was_masked_ = false;
};

}  // namespace toroid::shared
