// A buffer with a count and a datatype, and the way to visit its bytes in the order that they are
// sent.
#pragma once

#include "memory/runs.hpp"
#include "mpi/types/datatype.hpp"

namespace toroid::mpi {

/// The base may be MPI_BOTTOM, from which pointer arithmetic would be undefined.
[[nodiscard]] inline std::byte* shifted(const void* base, MPI_Aint offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(base) +
                                      static_cast<std::uintptr_t>(offset));
}

using msg::Runs;

class Visitor {
 public:
  /// How finely it needs the data cut: not at all, never inside a predefined type, or into the
  /// primitive types that even the pairs are made of.
  enum class Detail : std::uint8_t { bytes, predefined, primitives };

  explicit Visitor(Detail wanted = Detail::bytes) : detail{wanted} {}

  /// With `primitives`, the runs hold only that `type`.
  virtual void visit(const Runs& runs, const Datatype& type) = 0;

  Detail detail;

 protected:
  ~Visitor() = default;
};

struct Data {
  [[nodiscard]] static Data of(const void* buffer, Datatype& type, std::size_t count);

  /// Bytes that are packed already.
  [[nodiscard]] static Data packed(const void* buffer, std::size_t bytes);

  /// Visits `length` of its bytes, from `offset`. Where it starts costs no more than a search.
  void walk(std::size_t offset, std::size_t length, Visitor& visitor) const;

  void pack(std::size_t offset, std::byte* to, std::size_t length) const;
  void unpack(std::size_t offset, const std::byte* from, std::size_t length) const;
  [[nodiscard]] Array<std::byte> pack() const;

  /// `to` must be long enough.
  void copy_to(const Data& to) const;

  /// The address that the program gave.
  [[nodiscard]] std::byte* buffer() const {
    return is_run ? shifted(start, -type->true_lb) : start;
  }

  std::byte* start;  ///< Its first byte if it is a run; otherwise the buffer.
  Datatype* type;
  std::size_t bytes;
  bool is_run;  ///< It is contiguous, and short enough for one message.
};

/// Data whose type stays alive, for an operation that outlasts its call.
struct HeldData : Data {
  HeldData() : Data{} {}

  // NOLINTNEXTLINE(google-explicit-constructor): it is the same data.
  HeldData(const Data& data) : Data{data}, held{data.type} {}

  Ref<Datatype> held;
};

}  // namespace toroid::mpi
