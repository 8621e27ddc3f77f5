// An operation on a datatype, in the form that the team's reductions take.
#pragma once

#include "mpi/base/call.hpp"

namespace toroid::mpi {

[[nodiscard]] constexpr bool is_reduction(MPI_Op op) { return op >= MPI_MAX && op <= MPI_MINLOC; }
[[nodiscard]] constexpr msg::Operator operator_of(MPI_Op op) {
  return static_cast<msg::Operator>(op - MPI_MAX);
}
static_assert(operator_of(MPI_LAND) == msg::Operator::logical_and &&
              operator_of(MPI_MINLOC) == msg::Operator::min_location);

/// Null, and the call fails, unless `op` is a built-in reduction that applies to all of `type`.
[[nodiscard]] msg::Combine builtin_combiner(Call& call, MPI_Op op, const Datatype& type);

/// A built-in operation works on an array of the predefined type that the datatype is made of.
/// The program's own is given items of the datatype, which travel packed.
class Reducer : private msg::UserOperation {
 public:
  /// It may be used only if the call has not failed.
  Reducer(Call& call, MPI_Datatype datatype, MPI_Op op);

  [[nodiscard]] Datatype& type() const { return *type_; }

  /// Whether the program's buffers are in the working form already.
  [[nodiscard]] bool works_in_place() const;

  /// How many of a Reduction's elements an item is.
  [[nodiscard]] std::size_t elements_each() const;
  [[nodiscard]] std::size_t working_bytes(std::size_t items) const;
  [[nodiscard]] Data working(const std::byte* memory, std::size_t items) const;
  [[nodiscard]] msg::Reduction on(const void* input, void* output, std::size_t items) const;

 private:
  static void apply(const UserOperation& self, const void* left, const void* right, void* result,
                    std::size_t count);
  void call_function(const void* in, void* inout, std::size_t count) const;

  Ref<Datatype> type_;
  MPI_Op op_;
  msg::Combine builtin_ = nullptr;
  MPI_User_function* function_ = nullptr;
};

}  // namespace toroid::mpi
