// Chooses the sizes of a grid.
#include "mpi/base/call.hpp"

namespace toroid::mpi {
namespace {

/// Splits `product` into factors that never rise and are at most `most`, the largest as small as
/// can be. False if there is no such split.
bool factorise(int product, int most, std::span<int> factors, std::span<const int> divisors) {
  if (product == 1 || factors.empty()) {
    std::ranges::fill(factors, 1);
    return product == 1;
  }
  return std::ranges::any_of(divisors, [&](int factor) {
    factors[0] = factor;
    return factor <= most && product % factor == 0 &&
           factorise(product / factor, factor, factors.subspan(1), divisors);
  });
}

/// In rising order, without 1.
Array<int> divisors_of(int number) {
  constexpr std::size_t most_of_any_int = 1600;
  const Array<int> found{most_of_any_int};
  std::size_t count = 0;
  for (int small = 1; small <= number / small; ++small) {
    found[count] = small;
    count += number % small == 0 ? 1 : 0;
  }
  for (std::size_t index = count; index-- != 0;) {
    if (number / found[index] != found[index]) {
      found[count++] = number / found[index];
    }
  }
  return Array<int>{std::span<const int>{found.first(count).subspan(1)}};
}

}  // namespace

extern "C" {

int MPI_Dims_create(int nnodes, int ndims, int* dims) {
  Call call{"MPI_Dims_create"};
  call.require(nnodes > 0, MPI_ERR_ARG, "nnodes", nnodes, "1 or more");
  call.require(ndims >= 0, MPI_ERR_DIMS, "ndims", ndims, "0 or more");
  const auto sizes = call.array(dims, call.count(ndims, "ndims"), "dims");
  int rest = nnodes;
  for (const int size : sizes) {
    if (size != 0 && call.require(size > 0 && rest % size == 0, MPI_ERR_DIMS,
                                  "the sizes given in dims do not divide nnodes")) {
      rest /= size;
    }
  }
  const Array<int> factors{static_cast<std::size_t>(std::ranges::count(sizes, 0))};
  if (!call.failed() &&
      call.require(factorise(rest, rest, factors, divisors_of(rest)), MPI_ERR_DIMS,
                   "the sizes given in dims do not multiply to nnodes")) {
    const int* next = factors.begin();
    std::ranges::transform(sizes, sizes.begin(),
                           [&](int size) { return size != 0 ? size : *next++; });
  }
  return call.result();
}

}  // extern "C"

}  // namespace toroid::mpi
