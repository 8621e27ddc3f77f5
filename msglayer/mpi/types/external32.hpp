// The standard's portable form of packed data.
#pragma once

#include "mpi/types/data.hpp"

namespace toroid::mpi {

enum class Way : std::uint8_t { out, in };

/// Of one item.
[[nodiscard]] std::size_t external_bytes(const Datatype& type);
/// Out to `packed`, or in from it.
void convert_external(const Data& data, std::byte* packed, Way way);

}  // namespace toroid::mpi
