// What a program can ask about a datatype, and about the data in a message.
#include "mpi/base/call.hpp"

namespace toroid::mpi {
namespace {

/// A count that does not fit in an int is undefined.
int narrowed(MPI_Count count) {
  return count <= INT32_MAX ? static_cast<int>(count) : MPI_UNDEFINED;
}

/// Walks as far into repeated items of `type` as `amount` of one measure reaches, and returns how
/// much of the other measure that is. Negative if it ends inside a primitive.
MPI_Count convert(const Datatype& type, std::uint64_t amount, std::size_t Datatype::*given,
                  std::size_t Datatype::*wanted) {
  if (amount == 0 || type.size == 0) {
    return amount == 0 ? 0 : MPI_UNDEFINED;
  }
  const std::uint64_t repeats = amount / (type.*given / type.repeats);
  std::uint64_t total = repeats * (type.*wanted / type.repeats);
  amount -= repeats * (type.*given / type.repeats);
  for (const Block& block : type.blocks) {
    const Datatype& part = *block.type;
    if (amount < block.count * part.*given) {
      const MPI_Count rest = convert(part, amount, given, wanted);
      return rest < 0 ? rest : static_cast<MPI_Count>(total) + rest;
    }
    amount -= block.count * part.*given;
    total += block.count * part.*wanted;
  }
  return amount == 0 ? static_cast<MPI_Count>(total) : MPI_UNDEFINED;
}

std::uint64_t bytes_in(Call& call, const MPI_Status* status) {
  return call.require_pointer(status, "status") ? status->toroid_bytes : 0;
}

MPI_Count elements_in(Call& call, const MPI_Status* status, MPI_Datatype datatype) {
  return convert(call.datatype(datatype), bytes_in(call, status), &Datatype::size,
                 &Datatype::primitives);
}

int set_elements(const char* name, MPI_Status* status, MPI_Datatype datatype, MPI_Count count) {
  Call call{name};
  const Datatype& type = call.datatype(datatype);
  call.require(count >= 0, MPI_ERR_COUNT, "count", count, "0 or more");
  if (call.require_pointer(status, "status") && !call.failed()) {
    status->toroid_bytes = static_cast<std::uint64_t>(std::max<MPI_Count>(
        convert(type, static_cast<std::uint64_t>(count), &Datatype::primitives, &Datatype::size),
        0));
  }
  return call.result();
}

template <typename Number>
int give_bounds(const char* name, MPI_Datatype datatype, MPI_Aint Datatype::*lower,
                MPI_Aint Datatype::*upper, Number* lb, Number* extent) {
  Call call{name};
  const Datatype& type = call.datatype(datatype);
  call.give(lb, "lb", type.*lower);
  return call.give(extent, "extent", type.*upper - type.*lower);
}

template <typename Item, typename Stored>
std::span<Item> room_for(Call& call, const Array<Stored>& items, int most, Item* to,
                         const char* argument) {
  call.require(call.count(most, argument) >= items.size(), MPI_ERR_ARG, argument, most,
               "as many as MPI_Type_get_envelope gave");
  return call.array(to, items.size(), "an array for the results");
}

}  // namespace

extern "C" {

int MPI_Get_address(const void* location, MPI_Aint* address) {
  *address = reinterpret_cast<MPI_Aint>(location);
  return MPI_SUCCESS;
}

MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint disp) {
  return static_cast<MPI_Aint>(static_cast<std::size_t>(base) + static_cast<std::size_t>(disp));
}

MPI_Aint MPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2) {
  return static_cast<MPI_Aint>(static_cast<std::size_t>(addr1) - static_cast<std::size_t>(addr2));
}

int MPI_Type_size(MPI_Datatype datatype, int* size) {
  Call call{"MPI_Type_size"};
  return call.give(size, "size", narrowed(static_cast<MPI_Count>(call.datatype(datatype).size)));
}

int MPI_Type_size_x(MPI_Datatype datatype, MPI_Count* size) {
  Call call{"MPI_Type_size_x"};
  return call.give(size, "size", call.datatype(datatype).size);
}

int MPI_Type_get_extent(MPI_Datatype datatype, MPI_Aint* lb, MPI_Aint* extent) {
  return give_bounds("MPI_Type_get_extent", datatype, &Datatype::lb, &Datatype::ub, lb, extent);
}

int MPI_Type_get_extent_x(MPI_Datatype datatype, MPI_Count* lb, MPI_Count* extent) {
  return give_bounds("MPI_Type_get_extent_x", datatype, &Datatype::lb, &Datatype::ub, lb, extent);
}

int MPI_Type_get_true_extent(MPI_Datatype datatype, MPI_Aint* true_lb, MPI_Aint* true_extent) {
  return give_bounds("MPI_Type_get_true_extent", datatype, &Datatype::true_lb, &Datatype::true_ub,
                     true_lb, true_extent);
}

int MPI_Type_get_true_extent_x(MPI_Datatype datatype, MPI_Count* true_lb, MPI_Count* true_extent) {
  return give_bounds("MPI_Type_get_true_extent_x", datatype, &Datatype::true_lb, &Datatype::true_ub,
                     true_lb, true_extent);
}

int MPI_Type_get_envelope(MPI_Datatype datatype, int* num_integers, int* num_addresses,
                          int* num_datatypes, int* combiner) {
  Call call{"MPI_Type_get_envelope"};
  const Recipe& recipe = call.datatype(datatype).recipe;
  call.give(num_integers, "num_integers", recipe.integers.size());
  call.give(num_addresses, "num_addresses", recipe.addresses.size());
  call.give(num_datatypes, "num_datatypes", recipe.types.size());
  return call.give(combiner, "combiner", recipe.combiner);
}

int MPI_Type_get_contents(MPI_Datatype datatype, int max_integers, int max_addresses,
                          int max_datatypes, int* integers, MPI_Aint* addresses,
                          MPI_Datatype* datatypes) {
  Call call{"MPI_Type_get_contents"};
  const Recipe& recipe = call.datatype(datatype).recipe;
  call.require(recipe.combiner != MPI_COMBINER_NAMED, MPI_ERR_TYPE,
               "a predefined datatype has no contents");
  room_for(call, recipe.integers, max_integers, integers, "max_integers");
  room_for(call, recipe.addresses, max_addresses, addresses, "max_addresses");
  room_for(call, recipe.types, max_datatypes, datatypes, "max_datatypes");
  if (!call.failed()) {
    std::ranges::copy(recipe.integers, integers);
    std::ranges::copy(recipe.addresses, addresses);
    std::ranges::transform(recipe.types, datatypes, [&](const Ref<Datatype>& type) {
      return call.library().datatypes.issue(*type);
    });
  }
  return call.result();
}

int MPI_Type_match_size(int typeclass, int size, MPI_Datatype* datatype) {
  Call call{"MPI_Type_match_size"};
  // The first of each class, and the one after the last.
  constexpr std::array<MPI_Datatype, 4> firsts{MPI_INTEGER1, MPI_REAL4, MPI_COMPLEX8,
                                               MPI_COMPLEX32 + 1};
  const auto index = static_cast<std::size_t>(typeclass - MPI_TYPECLASS_INTEGER);
  if (call.require(index + 1 < firsts.size(), MPI_ERR_ARG, "typeclass", typeclass,
                   "one of MPI_TYPECLASS_*")) {
    for (MPI_Datatype handle = firsts[index]; handle < firsts[index + 1]; ++handle) {
      if (predefined_type(handle).extent() == size) {
        return call.give(datatype, "datatype", handle);
      }
    }
    call.require(false, MPI_ERR_ARG, "size", size, "that of any type of the class");
  }
  return call.result();
}

int MPI_Get_count(const MPI_Status* status, MPI_Datatype datatype, int* count) {
  Call call{"MPI_Get_count"};
  const std::uint64_t bytes = bytes_in(call, status);
  const std::size_t size = call.datatype(datatype).size;
  if (size == 0) {
    return call.give(count, "count", bytes == 0 ? 0 : MPI_UNDEFINED);
  }
  return call.give(
      count, "count",
      bytes % size == 0 ? narrowed(static_cast<MPI_Count>(bytes / size)) : MPI_UNDEFINED);
}

int MPI_Get_elements(const MPI_Status* status, MPI_Datatype datatype, int* count) {
  Call call{"MPI_Get_elements"};
  return call.give(count, "count", narrowed(elements_in(call, status, datatype)));
}

int MPI_Get_elements_x(const MPI_Status* status, MPI_Datatype datatype, MPI_Count* count) {
  Call call{"MPI_Get_elements_x"};
  return call.give(count, "count", elements_in(call, status, datatype));
}

int MPI_Status_set_elements(MPI_Status* status, MPI_Datatype datatype, int count) {
  return set_elements("MPI_Status_set_elements", status, datatype, count);
}

int MPI_Status_set_elements_x(MPI_Status* status, MPI_Datatype datatype, MPI_Count count) {
  return set_elements("MPI_Status_set_elements_x", status, datatype, count);
}

}  // extern "C"
}  // namespace toroid::mpi
