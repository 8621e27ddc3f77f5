// For MPI test code that runs on a rank.
#pragma once

#include "support/on_rank.hpp"

namespace toroid::test {

inline constexpr MPI_Comm world = MPI_COMM_WORLD;

/// What a call gives in its last argument, as in `result_of<int>(MPI_Comm_size, comm)`.
template <typename Result = int>
Result result_of(auto call, auto... arguments) {
  Result result{};
  RANK_CHECK(call(arguments..., &result) == MPI_SUCCESS);
  return result;
}

inline MPI_Datatype committed(MPI_Datatype type) {
  MPI_Type_commit(&type);
  return type;
}

/// An int with an unused one after it.
inline MPI_Datatype spaced_int() {
  return committed(result_of(MPI_Type_create_resized, MPI_INT, 0, MPI_Aint{2 * sizeof(int)}));
}

inline int rank_in(MPI_Comm comm) { return result_of(MPI_Comm_rank, comm); }
inline int size_of(MPI_Comm comm) { return result_of(MPI_Comm_size, comm); }
inline int next_rank() { return (own_rank() + 1) % all_ranks(); }
inline int previous_rank() { return (own_rank() + all_ranks() - 1) % all_ranks(); }

/// Zeroed, and indexed as MPI counts.
template <typename Value = int>
Value* make_values(int count) {
  return make_array<Value>(static_cast<std::size_t>(count) + 1).data();
}

inline int pick(Sequence& sequence, int limit) {
  return static_cast<int>(sequence.below(static_cast<std::uint32_t>(limit)));
}

}  // namespace toroid::test
