#include "mpi/types/datatype.hpp"

namespace toroid::mpi {
namespace {

/// The least of some values. A marked one beats any that is not.
struct Bound {
  enum class Strength : std::uint8_t { none, plain, marked };

  void offer(MPI_Aint candidate, bool marked) {
    const Strength offered = marked ? Strength::marked : Strength::plain;
    if (offered > strength || (offered == strength && candidate < value)) {
      value = candidate;
      strength = offered;
    }
  }

  MPI_Aint value = 0;
  Strength strength = Strength::none;
};

/// Upper bounds are kept negated.
struct Bounds {
  void include(const Block& block, MPI_Aint repeats_span) {
    const Datatype& type = *block.type;
    const MPI_Aint span = static_cast<MPI_Aint>(block.count - 1) * type.extent();
    const MPI_Aint lowest =
        block.displacement + std::min<MPI_Aint>(span, 0) + std::min<MPI_Aint>(repeats_span, 0);
    const MPI_Aint highest =
        block.displacement + std::max<MPI_Aint>(span, 0) + std::max<MPI_Aint>(repeats_span, 0);
    if (type.size != 0 || type.marked_lb || type.marked_ub) {
      lb.offer(lowest + type.lb, type.marked_lb);
      ub.offer(-(highest + type.ub), type.marked_ub);
    }
    if (type.size != 0) {
      true_lb.offer(lowest + type.true_lb, false);
      true_ub.offer(-(highest + type.true_ub), false);
    }
  }

  Bound lb, ub, true_lb, true_ub;
};

}  // namespace

Datatype::Datatype(Array<Block> parts, std::size_t copies, MPI_Aint step, bool padded)
    : repeats{copies}, stride{step} {
  Bounds bounds;
  std::size_t kept = 0;
  for (Block& block : parts) {
    Datatype& type = *block.type;
    if (block.count != 0 && repeats != 0) {
      bounds.include(block, static_cast<MPI_Aint>(repeats - 1) * stride);
    }
    if (block.count == 0 || repeats == 0 || type.size == 0) {
      continue;
    }
    const MPI_Aint start = block.displacement + type.true_lb;
    const MPI_Aint first = kept == 0 ? start : parts[0].displacement + parts[0].type->true_lb;
    contiguous = contiguous && (block.count == 1 ? type.contiguous : type.is_dense()) &&
                 start == first + static_cast<MPI_Aint>(size);
    basic = kept == 0 || basic == type.basic ? type.basic : nullptr;
    alignment = std::max(alignment, type.alignment);
    block.bytes_before = size;
    size += block.count * type.size;
    primitives += block.count * type.primitives;
    parts[kept++] = block;
  }
  blocks = Array<Block>{parts.first(kept)};
  contiguous = contiguous && (repeats <= 1 || size == 0 || stride == static_cast<MPI_Aint>(size));
  size *= repeats;
  primitives *= repeats;
  lb = bounds.lb.value;
  // The standard leaves it open where a type of only lower bounds ends. MPICH says at 0.
  ub = size == 0 && bounds.ub.strength != Bound::Strength::marked ? 0 : -bounds.ub.value;
  true_lb = bounds.true_lb.value;
  true_ub = -bounds.true_ub.value;
  marked_lb = bounds.lb.strength == Bound::Strength::marked;
  marked_ub = bounds.ub.strength == Bound::Strength::marked;
  if (padded && !marked_ub) {
    ub += (alignment - extent() % alignment) % alignment;
  }
}

Datatype* Datatype::vector(std::size_t copies, MPI_Aint step, std::size_t count, Datatype& type,
                           MPI_Aint displacement) {
  return new Datatype{{1, Block{displacement, count, &type}}, copies, step};
}

void Datatype::set_bounds(MPI_Aint lower, MPI_Aint extent) {
  lb = lower;
  ub = lower + extent;
  marked_lb = marked_ub = true;
}

void Datatype::commit() {
  committed = true;
  if (is_dense() && true_lb == 0 && size != 0 && size <= INT32_MAX) {
    plain_size = static_cast<std::uint32_t>(size);
  }
}

}  // namespace toroid::mpi
