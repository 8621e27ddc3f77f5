// Arrays that every rank can index, with no message in the program. docs/shared.md is the guide.
// All ranks make the same arrays and phases, and run the phases, in the same order.
#pragma once

#include <initializer_list>
#include <type_traits>

#include "toroid/box.hpp"

namespace toroid::shared {

class Store;
class Plan;

/// Where a rank's elements of an array lie. It changes when a phase that needs more room is made.
struct Layout {
  std::byte* memory = nullptr;
  /// The offset that the first element would have, were there room from 0.
  std::ptrdiff_t first = 0;
  std::array<std::ptrdiff_t, most_axes> strides{};
};

/// An array of any type. It must outlive the phases that use it.
class AnyArray {
 public:
  AnyArray(const AnyArray&) = delete;
  AnyArray& operator=(const AnyArray&) = delete;
  ~AnyArray();

  [[nodiscard]] Box whole() const;

  /// The elements whose home is this rank.
  [[nodiscard]] Box block() const;

 protected:
  AnyArray(const char* name, std::size_t element_bytes, const int* sizes, const int* parts,
           std::size_t axes);

  [[nodiscard]] int parts_along(std::size_t axis) const;
  [[nodiscard]] const Layout& layout() const { return layout_; }

 private:
  friend Plan;

  Layout layout_;
  Store* store_;
};

/// Its elements start as zero bytes. The last axis is contiguous.
template <typename Element, std::size_t Axes>
class Array : public AnyArray {
  static_assert(Axes >= 1 && Axes <= most_axes && std::is_trivially_copyable_v<Element> &&
                alignof(Element) <= 32);

 public:
  /// `parts` says into how many blocks each axis is cut. Where it is 0, the library chooses.
  Array(const char* name, const std::array<int, Axes>& sizes,
        const std::array<int, Axes>& parts = {})
      : AnyArray{name, sizeof(Element), sizes.data(), parts.data(), Axes} {}

  [[nodiscard]] std::array<int, Axes> parts() const {
    std::array<int, Axes> counts{};
    for (std::size_t axis = 0; axis < Axes; ++axis) {
      counts[axis] = parts_along(axis);
    }
    return counts;
  }

  /// Only inside a phase, and only for elements that it declared. Nothing checks this.
  template <typename... Indices>
  [[nodiscard]] Element& operator()(Indices... indices) const {
    static_assert(sizeof...(indices) == Axes);
    const std::array<std::ptrdiff_t, most_axes> at{indices...};
    const std::ptrdiff_t offset = (Axes > 1 ? at[0] * layout().strides[0] : 0) +
                                  (Axes > 2 ? at[1] * layout().strides[1] : 0) + at[Axes - 1];
    return reinterpret_cast<Element*>(layout().memory)[offset - layout().first];
  }
};

/// Which elements of an array the points of a phase touch. At first, each touches the element with
/// its own indices.
struct Access {
  /// The array's axes follow these of the phase's.
  [[nodiscard]] Access along(std::size_t first, std::size_t second = 1,
                             std::size_t third = 2) const {
    Access changed = *this;
    changed.axes = {first, second, third};
    return changed;
  }

  /// And those up to `steps` away along any one axis.
  [[nodiscard]] Access around(int steps) const {
    Access changed = *this;
    changed.reach = steps;
    return changed;
  }

  /// And those up to `steps` away along every axis at once, so corners too.
  [[nodiscard]] Access within(int steps) const {
    Access changed = around(steps);
    changed.has_corners = true;
    return changed;
  }

  /// Any point may touch anything in the box.
  [[nodiscard]] Access anywhere_in(const Box& box) const {
    Access changed = *this;
    changed.is_fixed = true;
    changed.fixed = box;
    return changed;
  }

  const AnyArray* array;
  bool is_read;
  bool is_written;
  bool has_corners = false;
  bool is_fixed = false;
  int reach = 0;
  std::array<std::size_t, most_axes> axes{0, 1, 2};
  Box fixed{};
};

[[nodiscard]] inline Access reads(const AnyArray& array) { return {&array, true, false}; }
[[nodiscard]] inline Access updates(AnyArray& array) { return {&array, true, true}; }

/// The phase must set every element that this covers.
[[nodiscard]] inline Access writes(AnyArray& array) { return {&array, false, true}; }

/// A loop nest, of which this rank does the `points`. It sees every write of earlier phases, and
/// none that other ranks make in this one.
class Phase {
 public:
  Phase(const char* name, const Box& points, std::initializer_list<Access> accesses);
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase();

  /// Calls `body` with boxes that together cover the points once, each as soon as its data are
  /// here.
  template <typename Body>
  void run(Body body) {
    run([](void* context, const Box& part) { (*static_cast<Body*>(context))(part); }, &body);
  }

 private:
  void run(void (*body)(void* context, const Box& part), void* context);

  Plan* plan_;
};

/// How many bytes of elements this rank has been sent so far.
[[nodiscard]] unsigned long long bytes_received();

}  // namespace toroid::shared
