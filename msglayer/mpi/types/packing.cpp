// MPI_Pack and its relatives, in the machine's own form and in external32.

#include "mpi/base/call.hpp"
#include "mpi/types/external32.hpp"

namespace toroid::mpi {
namespace {

void require_external32(Call& call, const char* datarep) {
  if (call.require_pointer(datarep, "datarep")) {
    call.require(same_text(datarep, "external32"), MPI_ERR_UNSUPPORTED_DATAREP,
                 "datarep is not \"external32\"");
  }
}

/// Returns where `bytes` go in a buffer of `size`, and moves `position` past them.
template <typename Number>
std::byte* advance(Call& call, const void* buffer, Number size, Number* position,
                   std::size_t bytes) {
  if (!call.require_pointer(position, "position") || call.failed()) {
    return nullptr;
  }
  if (*position < 0 || *position > size || bytes > static_cast<std::size_t>(size - *position)) {
    call.fail(MPI_ERR_TRUNCATE, "%s: %zu bytes at position %lld do not fit in a buffer of %lld",
              bytes, static_cast<long long>(*position), static_cast<long long>(size));
  } else if (bytes == 0 || call.require_pointer(buffer, "the packed buffer")) {
    return shifted(buffer, std::exchange(*position, *position + static_cast<Number>(bytes)));
  }
  return nullptr;
}

int move_external(const char* name, Way way, const char* datarep, const void* buffer, int count,
                  MPI_Datatype datatype, const void* packed, MPI_Aint size, MPI_Aint* position) {
  Call call{name};
  require_external32(call, datarep);
  const Data data = call.data(buffer, count, datatype);
  std::byte* const external =
      advance(call, packed, size, position, call.count(count) * external_bytes(*data.type));
  if (!call.failed()) {
    convert_external(data, external, way);
  }
  return call.result();
}

}  // namespace

extern "C" {

int MPI_Pack(const void* inbuf, int incount, MPI_Datatype datatype, void* outbuf, int outsize,
             int* position, MPI_Comm comm) {
  Call call{"MPI_Pack"};
  static_cast<void>(call.communicator(comm));
  const Data data = call.data(inbuf, incount, datatype);
  std::byte* const to = advance(call, outbuf, outsize, position, data.bytes);
  data.pack(0, to, call.failed() ? 0 : data.bytes);
  return call.result();
}

int MPI_Unpack(const void* inbuf, int insize, int* position, void* outbuf, int outcount,
               MPI_Datatype datatype, MPI_Comm comm) {
  Call call{"MPI_Unpack"};
  static_cast<void>(call.communicator(comm));
  const Data data = call.data(outbuf, outcount, datatype);
  const std::byte* const from = advance(call, inbuf, insize, position, data.bytes);
  data.unpack(0, from, call.failed() ? 0 : data.bytes);
  return call.result();
}

int MPI_Pack_size(int incount, MPI_Datatype datatype, MPI_Comm comm, int* size) {
  Call call{"MPI_Pack_size"};
  static_cast<void>(call.communicator(comm));
  const std::uint64_t bytes =
      std::uint64_t{call.count(incount, "incount")} * call.datatype(datatype).size;
  return call.give(size, "size", bytes <= INT32_MAX ? static_cast<int>(bytes) : MPI_UNDEFINED);
}

int MPI_Pack_external(const char* datarep, const void* inbuf, int incount, MPI_Datatype datatype,
                      void* outbuf, MPI_Aint outsize, MPI_Aint* position) {
  return move_external("MPI_Pack_external", Way::out, datarep, inbuf, incount, datatype, outbuf,
                       outsize, position);
}

int MPI_Unpack_external(const char* datarep, const void* inbuf, MPI_Aint insize, MPI_Aint* position,
                        void* outbuf, int outcount, MPI_Datatype datatype) {
  return move_external("MPI_Unpack_external", Way::in, datarep, outbuf, outcount, datatype, inbuf,
                       insize, position);
}

int MPI_Pack_external_size(const char* datarep, int incount, MPI_Datatype datatype,
                           MPI_Aint* size) {
  Call call{"MPI_Pack_external_size"};
  require_external32(call, datarep);
  return call.give(size, "size",
                   call.count(incount, "incount") * external_bytes(call.datatype(datatype)));
}

}  // extern "C"
}  // namespace toroid::mpi
