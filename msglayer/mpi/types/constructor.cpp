// Making and freeing datatypes, apart from those for parts of arrays.
#include "mpi/types/constructor.hpp"

#include "mpi/environment/attributes.hpp"

namespace toroid::mpi {
namespace {

/// An argument that gives each block its own item, or all of them the same one.
template <typename Item>
const Item& item_for(std::span<const Item> items, std::size_t block) {
  return items[items.size() == 1 ? 0 : block];
}

/// Every type that lists its blocks. Displacements are in extents if they are ints, else in bytes.
int listed(Constructor& call, int combiner, int count, std::span<const int> lengths,
           std::span<const int> steps, std::span<const MPI_Aint> offsets,
           std::span<const MPI_Datatype> types, MPI_Datatype* handle) {
  Array<Block> blocks{call.failed() ? 0 : call.count(count)};
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    Datatype& type = call.datatype(item_for(types, index));
    blocks[index] = {steps.empty() ? offsets[index] : steps[index] * type.extent(),
                     call.count(item_for(lengths, index), "a block length"), &type};
  }
  return call.finish(new Datatype{std::move(blocks), 1, 0, combiner == MPI_COMBINER_STRUCT}, handle,
                     combiner, {one(count), lengths, steps}, offsets, types);
}

Datatype* copy_of(Datatype& type) { return Datatype::vector(1, 0, 1, type); }

/// Fortran's kinds are the smallest that have the precision and range.
int fortran_kind(Constructor& call, int combiner, std::span<const int> arguments,
                 MPI_Datatype chosen, MPI_Datatype* handle) {
  call.require(chosen != MPI_DATATYPE_NULL, MPI_ERR_ARG, "no type has that precision and range");
  Datatype* const type = copy_of(call.datatype(chosen));
  type->commit();
  return call.finish(type, handle, combiner, {arguments}, {}, {});
}

MPI_Datatype real_kind(int precision, int range, MPI_Datatype single, MPI_Datatype twice) {
  if (precision <= 6 && range <= 37) {
    return single;
  }
  return precision <= 15 && range <= 307 ? twice : MPI_DATATYPE_NULL;
}

}  // namespace

int Constructor::finish(Datatype* type, MPI_Datatype* handle, int combiner,
                        std::initializer_list<std::span<const int>> integers,
                        std::span<const MPI_Aint> addresses, std::span<const MPI_Datatype> types) {
  std::size_t total = 0;
  for (const std::span<const int> part : integers) {
    total += part.size();
  }
  Recipe& recipe = type->recipe;
  recipe = {combiner, Array<int>{total}, Array<MPI_Aint>{addresses},
            Array<Ref<Datatype>>{types.size()}};
  int* end = recipe.integers.begin();
  for (const std::span<const int> part : integers) {
    end = std::ranges::copy(part, end).out;
  }
  std::ranges::transform(types, recipe.types.begin(),
                         [&](MPI_Datatype each) { return &datatype(each); });
  return give_handle(handle, "newtype", library().datatypes, type);
}

extern "C" {

int MPI_Type_contiguous(int count, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_contiguous"};
  return call.finish(Datatype::vector(1, 0, call.count(count), call.datatype(oldtype)), newtype,
                     MPI_COMBINER_CONTIGUOUS, {one(count)}, {}, one(oldtype));
}

int MPI_Type_vector(int count, int blocklength, int stride, MPI_Datatype oldtype,
                    MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_vector"};
  Datatype& old = call.datatype(oldtype);
  return call.finish(Datatype::vector(call.count(count), stride * old.extent(),
                                      call.count(blocklength, "blocklength"), old),
                     newtype, MPI_COMBINER_VECTOR, {one(count), one(blocklength), one(stride)}, {},
                     one(oldtype));
}

int MPI_Type_create_hvector(int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
                            MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_hvector"};
  return call.finish(
      Datatype::vector(call.count(count), stride, call.count(blocklength, "blocklength"),
                       call.datatype(oldtype)),
      newtype, MPI_COMBINER_HVECTOR, {one(count), one(blocklength)}, one(stride), one(oldtype));
}

int MPI_Type_indexed(int count, const int* blocklengths, const int* displacements,
                     MPI_Datatype oldtype, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_indexed"};
  const std::size_t size = call.count(count);
  return listed(call, MPI_COMBINER_INDEXED, count, call.array(blocklengths, size, "blocklengths"),
                call.array(displacements, size, "displacements"), {}, one(oldtype), newtype);
}

int MPI_Type_create_hindexed(int count, const int* blocklengths, const MPI_Aint* displacements,
                             MPI_Datatype oldtype, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_hindexed"};
  const std::size_t size = call.count(count);
  return listed(call, MPI_COMBINER_HINDEXED, count, call.array(blocklengths, size, "blocklengths"),
                {}, call.array(displacements, size, "displacements"), one(oldtype), newtype);
}

int MPI_Type_create_indexed_block(int count, int blocklength, const int* displacements,
                                  MPI_Datatype oldtype, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_indexed_block"};
  return listed(call, MPI_COMBINER_INDEXED_BLOCK, count, one(blocklength),
                call.array(displacements, call.count(count), "displacements"), {}, one(oldtype),
                newtype);
}

int MPI_Type_create_hindexed_block(int count, int blocklength, const MPI_Aint* displacements,
                                   MPI_Datatype oldtype, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_hindexed_block"};
  return listed(call, MPI_COMBINER_HINDEXED_BLOCK, count, one(blocklength), {},
                call.array(displacements, call.count(count), "displacements"), one(oldtype),
                newtype);
}

int MPI_Type_create_struct(int count, const int* blocklengths, const MPI_Aint* displacements,
                           const MPI_Datatype* types, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_struct"};
  const std::size_t size = call.count(count);
  return listed(call, MPI_COMBINER_STRUCT, count, call.array(blocklengths, size, "blocklengths"),
                {}, call.array(displacements, size, "displacements"),
                call.array(types, size, "types"), newtype);
}

int MPI_Type_create_resized(MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent,
                            MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_resized"};
  Datatype* const type = copy_of(call.datatype(oldtype));
  type->set_bounds(lb, extent);
  return call.finish(type, newtype, MPI_COMBINER_RESIZED, {}, std::array{lb, extent}, one(oldtype));
}

int MPI_Type_dup(MPI_Datatype oldtype, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_dup"};
  Datatype& old = call.datatype(oldtype);
  Datatype* const type = copy_of(old);
  if (old.committed) {
    type->commit();
  }
  if (call.finish(type, newtype, MPI_COMBINER_DUP, {}, {}, one(oldtype)) == MPI_SUCCESS) {
    copy_attributes(call, old, *type);
    if (call.failed()) {
      delete_attributes(call, *type);
      call.library().datatypes.withdraw(*type, *newtype);
    }
  }
  return call.result();
}

int MPI_Type_create_f90_integer(int r, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_f90_integer"};
  constexpr std::array ranges{2, 4, 9, 18};
  const auto kind = static_cast<int>(std::ranges::lower_bound(ranges, r) - ranges.begin());
  return fortran_kind(call, MPI_COMBINER_F90_INTEGER, one(r),
                      r <= ranges.back() ? MPI_INTEGER1 + kind : MPI_DATATYPE_NULL, newtype);
}

int MPI_Type_create_f90_real(int p, int r, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_f90_real"};
  return fortran_kind(call, MPI_COMBINER_F90_REAL, std::array{p, r},
                      real_kind(p, r, MPI_REAL4, MPI_REAL8), newtype);
}

int MPI_Type_create_f90_complex(int p, int r, MPI_Datatype* newtype) {
  Constructor call{"MPI_Type_create_f90_complex"};
  return fortran_kind(call, MPI_COMBINER_F90_COMPLEX, std::array{p, r},
                      real_kind(p, r, MPI_COMPLEX8, MPI_COMPLEX16), newtype);
}

int MPI_Type_commit(MPI_Datatype* datatype) {
  Call call{"MPI_Type_commit"};
  call.datatype(call.handle_at(datatype, "datatype")).commit();
  return call.result();
}

int MPI_Type_free(MPI_Datatype* datatype) {
  Call call{"MPI_Type_free"};
  Datatype& type = call.datatype(call.handle_at(datatype, "datatype"));
  if (!type.predefined && type.handles == 1) {
    delete_attributes(call, type);
  }
  return call.free(&type, datatype, MPI_ERR_TYPE);
}

}  // extern "C"
}  // namespace toroid::mpi
