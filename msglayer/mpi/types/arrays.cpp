// Datatypes for parts of arrays of several dimensions.
#include "mpi/types/constructor.hpp"

namespace toroid::mpi {
namespace {

/// The indices that are taken along one axis: `length` of them from `first`, again after each
/// `period`, until the axis ends.
struct Selection {
  MPI_Aint first, length, period;
};

Datatype* select(const Selection& taken, MPI_Aint size, Datatype& inner) {
  const MPI_Aint step = inner.extent();
  const MPI_Aint rest = std::max<MPI_Aint>(size - taken.first, 0);
  const MPI_Aint whole = rest >= taken.length ? (rest - taken.length) / taken.period + 1 : 0;
  const MPI_Aint last = std::max<MPI_Aint>(rest - whole * taken.period, 0);
  const std::array<Block, 2> blocks{
      {{taken.first * step, 1,
        Datatype::vector(static_cast<std::size_t>(whole), taken.period * step,
                         static_cast<std::size_t>(taken.length), inner)},
       {(taken.first + whole * taken.period) * step, static_cast<std::size_t>(last), &inner}}};
  auto* const axis = new Datatype{Array<Block>{blocks}, 1, 0};
  axis->set_bounds(0, size * step);
  return axis;
}

Ref<Datatype> nest(Call& call, const Array<Selection>& axes, std::span<const int> sizes, int order,
                   MPI_Datatype element) {
  call.require(order == MPI_ORDER_C || order == MPI_ORDER_FORTRAN, MPI_ERR_ARG, "order", order,
               "MPI_ORDER_C or MPI_ORDER_FORTRAN");
  Ref<Datatype> type = Datatype::vector(1, 0, 1, call.datatype(element));
  for (std::size_t turn = 0; turn < axes.size() && !call.failed(); ++turn) {
    const std::size_t axis = order == MPI_ORDER_C ? axes.size() - 1 - turn : turn;
    type = select(axes[axis], sizes[axis], *type);
  }
  return type;
}

Selection dealt(Call& call, int distribution, int argument, MPI_Aint size, MPI_Aint ranks,
                MPI_Aint place) {
  const bool by_default = argument == MPI_DISTRIBUTE_DFLT_DARG;
  MPI_Aint length = size;
  if (distribution == MPI_DISTRIBUTE_BLOCK) {
    length = by_default ? (size + ranks - 1) / ranks : argument;
    call.require(length * ranks >= size, MPI_ERR_ARG, "a block size", length,
                 "enough to cover its axis");
  } else if (distribution == MPI_DISTRIBUTE_CYCLIC) {
    length = by_default ? 1 : argument;
  } else {
    call.require(distribution == MPI_DISTRIBUTE_NONE, MPI_ERR_ARG, "a distribution", distribution,
                 "one of MPI_DISTRIBUTE_*");
    return {0, size, size};
  }
  call.require(length > 0, MPI_ERR_ARG, "a block size", length, "1 or more");
  return {place * length, length, ranks * length};
}

}  // namespace

extern "C" {

int MPI_Type_create_subarray(int ndims, const int* sizes, const int* subsizes, const int* starts,
                             int order, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_subarray"};
  const Array<Selection> axes{call.count(ndims, "ndims")};
  const auto whole = call.array(sizes, axes.size(), "sizes");
  const auto lengths = call.array(subsizes, axes.size(), "subsizes");
  const auto firsts = call.array(starts, axes.size(), "starts");
  for (std::size_t axis = 0; axis < axes.size() && !call.failed(); ++axis) {
    call.require(whole[axis] > 0 && lengths[axis] >= 0 && firsts[axis] >= 0 &&
                     lengths[axis] <= whole[axis] - firsts[axis],
                 MPI_ERR_ARG, "the subarray does not lie within the array");
    axes[axis] = {firsts[axis], lengths[axis], MPI_Aint{whole[axis]} + 1};
  }
  return call.finish(nest(call, axes, whole, order, oldtype).get(), newtype, MPI_COMBINER_SUBARRAY,
                     {one(ndims), whole, lengths, firsts, one(order)}, {}, one(oldtype));
}

int MPI_Type_create_darray(int size, int rank, int ndims, const int* gsizes, const int* distribs,
                           const int* dargs, const int* psizes, int order, MPI_Datatype oldtype,
                           MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_darray"};
  const Array<Selection> axes{call.count(ndims, "ndims")};
  const auto whole = call.array(gsizes, axes.size(), "gsizes");
  const auto distributions = call.array(distribs, axes.size(), "distribs");
  const auto arguments = call.array(dargs, axes.size(), "dargs");
  const auto grid = call.array(psizes, axes.size(), "psizes");
  call.require(rank >= 0 && rank < size, MPI_ERR_RANK, "rank", rank, "from 0 to size - 1");
  // The grid of ranks is in row-major order, whatever the array's.
  int ranks_after = size;
  for (std::size_t axis = 0; axis < axes.size() && !call.failed(); ++axis) {
    if (call.require(whole[axis] > 0 && grid[axis] > 0 && ranks_after % grid[axis] == 0,
                     MPI_ERR_ARG,
                     "gsizes and psizes must be positive, and psizes must multiply to size")) {
      ranks_after /= grid[axis];
      axes[axis] = dealt(call, distributions[axis], arguments[axis], whole[axis], grid[axis],
                         rank / ranks_after % grid[axis]);
    }
  }
  return call.finish(
      nest(call, axes, whole, order, oldtype).get(), newtype, MPI_COMBINER_DARRAY,
      {one(size), one(rank), one(ndims), whole, distributions, arguments, grid, one(order)}, {},
      one(oldtype));
}

}  // extern "C"
}  // namespace toroid::mpi
