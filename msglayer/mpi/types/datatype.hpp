// Datatypes. A derived type is `repeats` copies, `stride` apart, of a list of blocks.
#pragma once

#include "collectives/reduction.hpp"
#include "mpi/base/object.hpp"

namespace toroid::mpi {

struct Datatype;

/// `count` items of `type`, an extent apart.
struct Block {
  MPI_Aint displacement = 0;
  std::size_t count = 0;
  Ref<Datatype> type;
  std::size_t bytes_before = 0;  ///< Of data, in the blocks before this one.
};

/// The arguments that a type was made with.
struct Recipe {
  int combiner = MPI_COMBINER_NAMED;
  Array<int> integers;
  Array<MPI_Aint> addresses;
  Array<Ref<Datatype>> types;
};

struct Datatype : Annotated {
  Datatype() = default;

  /// Works out the rest. Only a struct is `padded` to its alignment.
  Datatype(Array<Block> parts, std::size_t copies, MPI_Aint step, bool padded = false);

  [[nodiscard]] static Datatype* vector(std::size_t copies, MPI_Aint step, std::size_t count,
                                        Datatype& type, MPI_Aint displacement = 0);

  void set_bounds(MPI_Aint lower, MPI_Aint extent);
  void commit();

  [[nodiscard]] MPI_Aint extent() const { return ub - lb; }

  /// Any number of items is one run of bytes.
  [[nodiscard]] bool is_dense() const {
    return contiguous && extent() == static_cast<MPI_Aint>(size);
  }

  /// The size, if the type is committed and dense from the buffer's first byte. Otherwise so large
  /// that a call's check of the length fails, which saves it a test.
  std::uint32_t plain_size = UINT32_MAX;
  bool committed = false;
  bool contiguous = true;  ///< One item is one run of bytes, from `true_lb`.
  bool marked_lb = false;
  bool marked_ub = false;
  msg::Element element = msg::Element::opaque;  ///< Of a predefined type.
  std::uint8_t alignment = 1;

  std::size_t size = 0;
  std::size_t primitives = 0;
  MPI_Aint lb = 0, ub = 0, true_lb = 0, true_ub = 0;

  /// The one predefined type that it is made of, or null.
  Datatype* basic = nullptr;

  Array<Block> blocks;  ///< Only those that hold data. A primitive type has none.
  std::size_t repeats = 1;
  MPI_Aint stride = 0;
  Recipe recipe;
};

/// Each is built at its first use.
[[nodiscard]] Datatype& predefined_type(MPI_Datatype handle);

/// What external32 gives a primitive type, in bytes.
[[nodiscard]] std::size_t external_size(const Datatype& primitive);

}  // namespace toroid::mpi
