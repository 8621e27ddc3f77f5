// A call that makes a datatype.
#pragma once

#include <initializer_list>

#include "mpi/base/call.hpp"

namespace toroid::mpi {

class Constructor : public Call {
 public:
  using Call::Call;

  /// Notes the arguments for MPI_Type_get_contents, and hands the type to the program.
  int finish(Datatype* type, MPI_Datatype* handle, int combiner,
             std::initializer_list<std::span<const int>> integers,
             std::span<const MPI_Aint> addresses, std::span<const MPI_Datatype> types);
};

template <typename Item>
[[nodiscard]] std::span<const Item> one(const Item& item) {
  return {&item, 1};
}

}  // namespace toroid::mpi
